import { useLocation } from '@tanstack/react-router'
import { type ReactNode, useEffect, useRef } from 'react'
import styles from './Tabs.module.css'

/** A row of links to the parts of a page, each with its own address. */
export function Tabs({ label, children }: { label: string; children: ReactNode }) {
  const row = useRef<HTMLElement>(null)
  const address = useLocation({ select: ({ href }) => href })
  // On a phone the row scrolls, and the current tab may lie beyond its edge.
  useEffect(() => {
    const tab = address && row.current?.querySelector('[aria-current]')
    if (!tab || !row.current) return
    const { left, right } = tab.getBoundingClientRect()
    row.current.scrollLeft += (left + right - window.innerWidth) / 2
  }, [address])
  return (
    <nav ref={row} aria-label={label} className={styles.tabs}>
      {children}
    </nav>
  )
}

/** The class of a link that is a tab. */
export const tabClass = styles.tab

export function TabCount({ count }: { count: number }) {
  return <span className={styles.count}>{count.toLocaleString('en-GB')}</span>
}
