import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Button } from './Button'
import { FormError } from './Field'
import { Actions } from './Panel'
import { Loading } from './Spinner'
import { ErrorState } from './States'

interface Props<T> {
  query: UseInfiniteQueryResult<InfiniteData<{ items: T[] }>>
  empty: ReactNode
  children: (items: T[]) => ReactNode
}

/** A list that grows a page at a time, with its loading, empty and error states. */
export function PagedList<T>({ query, empty, children }: Props<T>) {
  const items = query.data?.pages.flatMap((page) => page.items)
  if (!items) return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />
  if (items.length === 0) return empty
  return (
    <>
      {children(items)}
      <FormError error={query.error} />
      {query.hasNextPage && (
        <Actions>
          <Button size="small" isPending={query.isFetchingNextPage} onPress={() => query.fetchNextPage()}>
            Show more
          </Button>
        </Actions>
      )}
    </>
  )
}
