import { Link } from '@tanstack/react-router'
import { Check } from 'lucide-react'
import { joinFacts } from '../../ui/format'
import styles from './Documents.module.css'
import { Marked, Sheet, Tag } from './parts'
import type { Doc } from './queries'
import { formatDay, formatValue, textStatus } from './words'

interface Props {
  doc: Doc
  q?: string
  selected: boolean
  /** While any is selected, a press selects rather than opens. */
  selecting: boolean
  onSelect: (asRange: boolean) => void
}

export function Row({ doc, q, selected, selecting, onSelect }: Props) {
  const amount = doc.fields.find(({ kind }) => kind === 'money')
  const status = textStatus(doc)
  return (
    <div className={styles.row} data-selected={selected || undefined} data-selecting={selecting || undefined}>
      <Link
        to="/view/documents/$documentId"
        params={{ documentId: doc.id }}
        search={{ q, page: doc.snippet?.page }}
        className={styles.open}
        onClick={(event) => {
          if (!selecting) return
          event.preventDefault()
          onSelect(event.shiftKey)
        }}
      >
        <Sheet doc={doc} />
        <span className={styles.words}>
          <span className={styles.titleLine}>
            <strong dir="auto">{doc.title}</strong>{' '}
            {amount && (
              <span className={styles.amount}>{formatValue('money', amount.value, amount.currency)}</span>
            )}
          </span>{' '}
          <span className={styles.facts}>
            {joinFacts(
              doc.correspondent,
              doc.document_type,
              doc.document_date ? formatDay(doc.document_date) : `File dated ${formatDay(doc.file_date)}`,
              doc.archive_number && `No. ${doc.archive_number}`,
            )}
          </span>{' '}
          {doc.snippet && (
            <span className={styles.snippet} dir="auto">
              <Marked spans={doc.snippet.spans} />
            </span>
          )}{' '}
          <span className={styles.tags}>
            {doc.filing_state === 'inbox' && <span className={styles.inInbox}>Inbox</span>}
            {status && <span className={styles.status}>{status}</span>}
            {doc.tags.map((tag) => (
              <Tag key={tag.name} {...tag} />
            ))}
          </span>
        </span>
      </Link>
      <button
        type="button"
        className={styles.select}
        aria-label={`Select ${doc.title}`}
        aria-pressed={selected}
        onClick={(event) => onSelect(event.shiftKey)}
      >
        <Check size={14} strokeWidth={3} />
      </button>
    </div>
  )
}
