import { Link } from '@tanstack/react-router'
import {
  Check,
  ChevronDown,
  ChevronUp,
  CircleAlert,
  CircleSlash,
  Clock,
  CopyCheck,
  type LucideIcon,
  Upload,
  WifiOff,
  X,
} from 'lucide-react'
import { useState, useSyncExternalStore } from 'react'
import { Button, buttonClass, IconButton } from '../ui/Button'
import { formatBytes, formatCount, joinFacts } from '../ui/format'
import { ProgressBar } from '../ui/ProgressBar'
import { isUnderWay, type Status, type Task, type UploadQueue } from './queue'
import styles from './Uploads.module.css'

const listedAtOnce = 100

/** In the order in which they are listed: what needs a look comes first. */
const looks: Record<Status, { icon: LucideIcon; words: string }> = {
  failed: { icon: CircleAlert, words: 'Not sent.' },
  rejected: { icon: CircleSlash, words: 'Refused.' },
  stalled: { icon: WifiOff, words: 'Waiting for the connection' },
  sending: { icon: Upload, words: 'Sending' },
  stray: { icon: Clock, words: 'Waiting for the photo that it describes' },
  arrived: { icon: Clock, words: 'Arrived, and being filed' },
  duplicate: { icon: CopyCheck, words: 'Already there' },
  filed: { icon: Check, words: 'Added' },
  delivered: { icon: Check, words: 'In the Import folder' },
  queued: { icon: Clock, words: 'Waiting its turn' },
}

export function Tray({ queue, onClose }: { queue: UploadQueue; onClose: () => void }) {
  const tasks = useSyncExternalStore(queue.subscribe, queue.snapshot)
  const [wanted, setWanted] = useState<boolean>()
  const [listed, setListed] = useState(listedAtOnce)
  const having = (status: Status) => tasks.filter((task) => task.status === status)
  const told = (words: string, ...statuses: Status[]) => {
    const { length } = statuses.flatMap(having)
    return length > 0 && formatCount(length, words, words)
  }
  const left = tasks.filter(isUnderWay).length
  const [failed, refused] = [having('failed').length > 0, having('rejected').length > 0]
  const isOpen = wanted ?? (failed || refused)
  const total = tasks.reduce((sum, { file }) => sum + file.size, 0)
  const sent = tasks.reduce((sum, task) => sum + (isUnderWay(task) ? task.sentBytes : task.file.size), 0)
  const outcome = joinFacts(
    told('added', 'filed'),
    told('sent to the Import folder', 'delivered'),
    told('already there', 'duplicate'),
    told('waiting to be filed', 'arrived', 'stray'),
    told('refused', 'rejected'),
    told('not sent', 'failed'),
  )
  const doing =
    having('stalled').length > 0 ? looks.stalled.words : `Uploading to ${tasks.find(isUnderWay)?.to.name}`

  return (
    <section aria-label="Uploads" className={styles.tray}>
      <div className={styles.summary}>
        <div className={styles.words}>
          <strong role="status">{left > 0 ? doing : outcome || 'Stopped'}</strong>
          {left > 0 && (
            <small>
              {joinFacts(
                `${formatCount(left, 'file')} to go`,
                `${formatBytes(sent)} of ${formatBytes(total)}`,
              )}
            </small>
          )}
        </div>
        <IconButton
          icon={isOpen ? ChevronDown : ChevronUp}
          label="Each file"
          size="small"
          aria-expanded={isOpen}
          onPress={() => setWanted(!isOpen)}
        />
        {left > 0 ? (
          <Button size="small" variant="ghost" onPress={() => queue.stop()}>
            Stop
          </Button>
        ) : (
          <IconButton icon={X} label="Close uploads" size="small" onPress={onClose} />
        )}
      </div>
      {left > 0 && <ProgressBar label="All uploads" percent={(100 * sent) / Math.max(total, 1)} />}
      {isOpen && (
        <>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <ul tabIndex={0} aria-label="Files" className={styles.files}>
            {(Object.keys(looks) as Status[])
              .flatMap(having)
              .slice(0, listed)
              .map((task) => (
                <FileRow key={task.id} task={task} />
              ))}
          </ul>
          <div className={styles.buttons}>
            {failed && (
              <Button size="small" onPress={() => queue.retryFailed()}>
                Try again
              </Button>
            )}
            {refused && (
              <Link
                to="/view/backup/rejected"
                className={buttonClass({ size: 'small' })}
                onClick={() => setWanted(false)}
              >
                See rejected files
              </Link>
            )}
            {tasks.length > listed && (
              <Button size="small" variant="ghost" onPress={() => setListed(listed + listedAtOnce)}>
                Show more
              </Button>
            )}
          </div>
        </>
      )}
    </section>
  )
}

function FileRow({ task: { file, status, sentBytes, reason } }: { task: Task }) {
  const { icon: Icon, words } = looks[status]
  return (
    <li data-status={status}>
      <Icon size={17} />
      <div className={styles.words}>
        <span dir="auto">{file.name}</span>
        <small>
          {status === 'sending'
            ? `${formatBytes(sentBytes)} of ${formatBytes(file.size)}`
            : `${words} ${reason ?? ''}`}
        </small>
      </div>
    </li>
  )
}
