import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import styles from './Settings.module.css'

interface Props<T> {
  title: string
  lead: string
  query: UseInfiniteQueryResult<InfiniteData<{ items: T[] }>>
  empty?: ReactNode
  footer?: ReactNode
  children: (item: T) => ReactNode
}

/** A part of Settings that is one list, which grows a page at a time. */
export function Report<T>({ title, lead, query, empty, footer, children }: Props<T>) {
  useDocumentTitle(title)
  return (
    <PagedList query={query} empty={empty}>
      {(items) => (
        <Section title={title}>
          <p className={styles.lead}>{lead}</p>
          <ul className={`${styles.card} ${styles.list}`}>{items.map(children)}</ul>
          {footer}
        </Section>
      )}
    </PagedList>
  )
}
