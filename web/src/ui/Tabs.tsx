import type { ReactNode } from 'react'
import styles from './Tabs.module.css'

/** A row of links to the parts of a page, each with its own address. */
export function Tabs({ label, children }: { label: string; children: ReactNode }) {
  return (
    <nav aria-label={label} className={styles.tabs}>
      {children}
    </nav>
  )
}

/** The class of a link that is a tab. */
export const tabClass = styles.tab

export function TabCount({ count }: { count: number }) {
  return <span className={styles.count}>{count.toLocaleString('en-GB')}</span>
}
