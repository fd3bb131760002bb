import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Button } from '../../ui/Button'
import { FormError } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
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
  const items = query.data?.pages.flatMap((page) => page.items)
  if (!items) return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />
  if (items.length === 0) return empty
  return (
    <Section title={title}>
      <p className={styles.lead}>{lead}</p>
      <ul className={`${styles.card} ${styles.list}`}>{items.map(children)}</ul>
      <FormError error={query.error} />
      {query.hasNextPage && (
        <div>
          <Button size="small" isPending={query.isFetchingNextPage} onPress={() => query.fetchNextPage()}>
            Show more
          </Button>
        </div>
      )}
      {footer}
    </Section>
  )
}
