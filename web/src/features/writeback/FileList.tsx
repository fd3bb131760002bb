import { Link } from '@tanstack/react-router'
import {
  CircleCheck,
  CirclePause,
  Clock,
  Database,
  type LucideIcon,
  PenLine,
  TriangleAlert,
} from 'lucide-react'
import { classes } from '../../ui/classes'
import { formatAgo, joinFacts } from '../../ui/format'
import styles from '../scan/Settings.module.css'
import type { FileToWrite } from './queries'

const looks: Record<FileToWrite['status'], { name: string; icon: LucideIcon; tone?: string }> = {
  pending: { name: 'Waiting', icon: Clock },
  writing: { name: 'Being written', icon: PenLine },
  verified: { name: 'In the file', icon: CircleCheck, tone: styles.good },
  blocked: { name: 'Held up', icon: CirclePause },
  unsupported: { name: 'Kept in Alcove only', icon: Database },
  failed: { name: 'Not written', icon: TriangleAlert, tone: styles.warning },
}

/** Files on the list, each with how it stands. With `linked`, each leads to its title's editor. */
export function FileList({ files, linked }: { files: FileToWrite[]; linked?: boolean }) {
  return (
    <ul className={classes(styles.card, styles.list)}>
      {files.map(({ file_id, work_id, title, name, status, reason, written_to, written_at }) => {
        const { icon: Icon, tone, name: standing } = looks[status]
        const done = status === 'verified'
        return (
          <li key={file_id} className={styles.row}>
            <span className={classes(styles.emblem, tone)}>
              <Icon />
            </span>
            <div className={styles.lines}>
              <h3>
                {linked ? (
                  <Link
                    to="/titles/$workId/edit"
                    params={{ workId: work_id }}
                    search={{ part: 'files' }}
                    className={styles.copy}
                  >
                    {title}
                  </Link>
                ) : (
                  name
                )}
              </h3>
              {reason}
              <small>
                {joinFacts(
                  done && written_to === 'sidecar' ? 'In a description beside the file' : standing,
                  done && written_at && formatAgo(written_at),
                  linked && name,
                )}
              </small>
            </div>
          </li>
        )
      })}
    </ul>
  )
}
