// The small things that every screen of documents shows.
import { FileLock2, FileText } from 'lucide-react'
import { type CSSProperties, useState } from 'react'
import type { Schemas } from '../../api/types'
import styles from './Documents.module.css'
import { type Doc, thumbnailUrl } from './queries'

/** A document's first page. */
export function Sheet({ doc }: { doc: Doc }) {
  const [failed, setFailed] = useState<string>()
  const url = thumbnailUrl(doc)
  const Icon = doc.encrypted ? FileLock2 : FileText
  return (
    <span className={styles.sheet} data-several={doc.pages > 1 || undefined}>
      {doc.problem || failed === url ? (
        <Icon strokeWidth={1.3} />
      ) : (
        <img src={url} alt="" loading="lazy" onError={() => setFailed(url)} />
      )}
    </span>
  )
}

export function Dot({ color }: { color?: string }) {
  return <span className={styles.dot} style={{ '--color': color || undefined } as CSSProperties} />
}

export function Tag({ name, color }: Schemas['DocumentLabel']) {
  return (
    <span className={styles.tag} style={{ '--color': color || undefined } as CSSProperties}>
      {name}
    </span>
  )
}

/** Text with a search's words marked. */
export function Marked({ spans }: { spans: Schemas['Span'][] }) {
  return [...spans.entries()].map(([place, { text, match }]) =>
    match ? (
      <mark key={place} className={styles.mark}>
        {text}
      </mark>
    ) : (
      text
    ),
  )
}
