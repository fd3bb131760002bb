import { type ReactNode, useId } from 'react'
import styles from './Page.module.css'

/** The margins and rhythm of a page's content. */
export function Page({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <div className={styles.page}>
      {title && <h1 className={styles.title}>{title}</h1>}
      {children}
    </div>
  )
}

interface SectionProps {
  title: string
  /** Stands beside the title: filters, or a link to more. */
  aside?: ReactNode
  children: ReactNode
}

export function Section({ title, aside, children }: SectionProps) {
  const titleId = useId()
  return (
    <section aria-labelledby={titleId} className={styles.section}>
      <div className={styles.heading}>
        <h2 id={titleId}>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  )
}
