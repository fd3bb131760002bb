// Queries that several features share. A query that one feature needs lives with that feature.
import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from './client'
import { hasStatus } from './errors'
import { keys } from './keys'
import type { WorkFilter } from './types'

/** The largest page that a list gives. */
const maxPageSize = 500

/** Follows a list's cursor to its end. */
export async function allPages<T>(
  fetchPage: (page: {
    limit: number
    cursor?: string
  }) => Promise<{ items: T[]; next_cursor: string | null }>,
): Promise<T[]> {
  const items: T[] = []
  let cursor: string | undefined
  do {
    const page = await fetchPage({ limit: maxPageSize, cursor })
    items.push(...page.items)
    cursor = page.next_cursor ?? undefined
  } while (cursor)
  return items
}

/** Options that make an infinite query follow a list's cursor. */
export const byCursor = {
  initialPageParam: undefined as string | undefined,
  getNextPageParam: (page: { next_cursor: string | null }) => page.next_cursor,
}

/** Who is signed in, or null when nobody is. */
export const sessionQuery = queryOptions({
  queryKey: keys.session,
  queryFn: () =>
    unwrap(api.GET('/api/v1/session')).catch((error: unknown) => {
      if (hasStatus(error, 401)) return null
      throw error
    }),
  staleTime: 5 * 60_000,
})

export const librariesQuery = queryOptions({
  queryKey: keys.libraries,
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/libraries', { params: { query }, signal }))),
})

export function workQuery(id: string) {
  return queryOptions({
    queryKey: keys.work(id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/works/{id}', { params: { path: { id } }, signal })),
  })
}

function fetchWorks(filter: WorkFilter, cursor: string | undefined, signal: AbortSignal) {
  return unwrap(api.GET('/api/v1/works', { params: { query: { ...filter, cursor } }, signal }))
}

/** Works a page at a time, for lists of any length. */
export function worksQuery(filter: WorkFilter) {
  return infiniteQueryOptions({
    queryKey: keys.works(filter),
    queryFn: ({ pageParam, signal }) => fetchWorks(filter, pageParam, signal),
    ...byCursor,
  })
}

/** Every matching Work at once, for lists that are short by nature, such as an album's tracks. */
export function allWorksQuery(filter: WorkFilter) {
  return queryOptions({
    queryKey: keys.allWorks(filter),
    queryFn: ({ signal }) =>
      allPages(({ limit, cursor }) => fetchWorks({ ...filter, limit }, cursor, signal)),
  })
}

export function artworkQuery(id: string) {
  return queryOptions({
    queryKey: keys.artwork(id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/artwork/{id}', { params: { path: { id } }, signal })),
    staleTime: Number.POSITIVE_INFINITY,
  })
}

export const setupQuery = queryOptions({
  queryKey: keys.setup,
  queryFn: () => unwrap(api.GET('/api/v1/setup')),
  staleTime: 0,
})

/** For administrators only. It polls while a scan runs; the event stream tells of the next one. */
export const scanQuery = queryOptions({
  queryKey: keys.scan,
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/scan', { signal })),
  staleTime: 0,
  refetchInterval: (query) => (query.state.data?.running ? 500 : false),
})
