import { BookHeadphones, BookOpenText, Download, RefreshCw, TriangleAlert } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import type { WorkDetail } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { Button, buttonClass } from '../../ui/Button'
import { formatDuration, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { ProgressBar } from '../../ui/ProgressBar'
import styles from './InStep.module.css'
import { type Alignment, useAlignments } from './queries'
import { useSwitch } from './useSwitch'
import { describe } from './words'

/** On the page of a book or an audiobook: how it stands with the other. */
export function InStep({ work }: { work: WorkDetail }) {
  const alignments = useAlignments(work)
  if (alignments.length === 0) return null
  const name = ({ book, audiobook, file_id, edition_id }: Alignment) => {
    const other = work.type === 'book' ? audiobook : book
    const own = work.files.find((file) => file.id === file_id || file.edition_id === edition_id)
    return joinFacts(other.title, other.duration_seconds && formatDuration(other.duration_seconds), own?.name)
  }
  return (
    <Section title="Read and listen">
      <ul className={styles.list}>
        {alignments.map((alignment) => (
          <Pairing key={alignment.id} alignment={alignment} name={alignments.length > 1 && name(alignment)} />
        ))}
      </ul>
    </Section>
  )
}

function Pairing({ alignment, name }: { alignment: Alignment; name: string | false }) {
  const { id, status, method, percent, exportable } = alignment
  const go = useSwitch()
  const { mayCurate } = useSession()
  const restart = useChange(() =>
    unwrap(api.POST('/api/v1/alignments/{id}/restart', { params: { path: { id } } })),
  )
  const [heading, detail] = describe(alignment)
  const Icon = status === 'refused' || status === 'failed' ? TriangleAlert : BookHeadphones

  return (
    <li className={styles.pairing}>
      <span className={styles.badge}>
        <Icon size={20} />
      </span>
      <div className={styles.lines}>
        <strong aria-live="polite">{heading}</strong>
        {name && <p>{name}</p>}
        <p>{detail}</p>
        {status === 'running' && <ProgressBar label="Matching" percent={percent} className={styles.bar} />}
      </div>
      <div className={styles.actions}>
        {method && (
          <Button icon={BookOpenText} onPress={() => go.readAlong(alignment)}>
            Read along
          </Button>
        )}
        {exportable && (
          <a
            download
            href={serverUrl(`stream/alignments/${id}/download`)}
            className={buttonClass({ variant: 'ghost' })}
          >
            <Download />
            EPUB with narration
          </a>
        )}
        {mayCurate && status !== 'running' && (
          <Button
            variant="ghost"
            icon={RefreshCw}
            isPending={restart.isPending}
            onPress={() => restart.mutate()}
          >
            {status === 'pending' ? 'Match this next' : 'Match again'}
          </Button>
        )}
      </div>
    </li>
  )
}
