import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { allPages, byCursor } from '../../api/queries'

/** A lookup that finds nothing sends no event, so screens ask this often while any is under way. */
export const pollMs = 2000

export const lookupsQuery = queryOptions({
  queryKey: ['catalog', 'lookups'],
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/lookups', { signal })),
})

export const attentionQuery = queryOptions({
  queryKey: ['catalog', 'attention'],
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/lookups/attention', { signal })),
  staleTime: 0,
  refetchInterval: (query) => (query.state.data?.waiting ? pollMs : false),
})

export const pausedFoldersQuery = queryOptions({
  queryKey: ['catalog', 'first-checks'],
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/first-checks', { params: { query }, signal }))),
  select: (checks) => checks.filter(({ state }) => state === 'paused'),
})

export const reviewsQuery = infiniteQueryOptions({
  queryKey: ['catalog', 'reviews'],
  queryFn: ({ pageParam: cursor, signal }) =>
    unwrap(api.GET('/api/v1/reviews', { params: { query: { cursor, limit: 10 } }, signal })),
  staleTime: 0,
  ...byCursor,
})

export function unmatchedQuery(kept: boolean) {
  return infiniteQueryOptions({
    queryKey: ['catalog', 'unmatched', kept],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/unmatched', { params: { query: { kept, cursor, limit: 25 } }, signal })),
    refetchInterval: ({ state }) =>
      state.data?.pages.some(({ items }) =>
        items.some(({ next_retry_at: next }) => next && Date.parse(next) <= Date.now()),
      )
        ? pollMs
        : false,
    staleTime: 0,
    ...byCursor,
  })
}
