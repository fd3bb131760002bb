import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Button } from '../../ui/Button'
import { FormError } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { Spinner } from '../../ui/Spinner'
import styles from './Settings.module.css'

interface Props<T> {
  title: string
  query: UseInfiniteQueryResult<InfiniteData<{ items: T[] }>>
  /** What is said when the list is empty, and what is said above it when it is not. */
  empty: string
  lead: string
  children: (item: T) => ReactNode
}

/** A list in Settings that grows a page at a time. */
export function PagedSection<T>({ title, query, empty, lead, children }: Props<T>) {
  const items = query.data?.pages.flatMap((page) => page.items)
  return (
    <Section title={title}>
      {query.isPending && <Spinner />}
      {items && <p className={styles.quiet}>{items.length === 0 ? empty : lead}</p>}
      {items && items.length > 0 && (
        <ul className={`${styles.card} ${styles.list}`}>{items.map(children)}</ul>
      )}
      <FormError error={query.error} />
      {query.hasNextPage && (
        <div>
          <Button size="small" isPending={query.isFetchingNextPage} onPress={() => query.fetchNextPage()}>
            Show more
          </Button>
        </div>
      )}
    </Section>
  )
}
