import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages, byCursor } from '../../api/queries'
import type { paths } from '../../api/schema.gen'

export type TitleFilter = NonNullable<paths['/api/v1/vault/titles']['get']['parameters']['query']>
export type NameSort = 'performers' | 'studios' | 'tags'

const key = (...parts: unknown[]) => [...keys.catalog, 'vault', ...parts]

export const modesQuery = queryOptions({
  queryKey: key('modes'),
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/vault-modes', { params: { query }, signal }))),
  staleTime: 0,
})

export const doorQuery = queryOptions({
  queryKey: key('door'),
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/session/vault', { signal })),
  staleTime: 0,
})

/** No event tells of the Vault, so this is polled. */
export const overviewQuery = queryOptions({
  queryKey: key('overview'),
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/vault', { signal })),
  refetchInterval: ({ state }) => (state.data?.working ? 1000 : 15_000),
})

export function titlesQuery(filter: TitleFilter) {
  return infiniteQueryOptions({
    queryKey: key('titles', filter),
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/vault/titles', { params: { query: { ...filter, cursor } }, signal })),
    ...byCursor,
  })
}

export function titleQuery(id: string) {
  return queryOptions({
    queryKey: key('title', id),
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/vault/titles/{id}', { params: { path: { id } }, signal })),
  })
}

export function namesQuery(of: NameSort) {
  return queryOptions({
    queryKey: key('names', of),
    queryFn: ({ signal }) =>
      allPages((page) =>
        unwrap(api.GET('/api/v1/vault/names', { params: { query: { ...page, of } }, signal })),
      ),
  })
}

export const settingsQuery = queryOptions({
  queryKey: key('settings'),
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/vault/settings', { signal })),
  staleTime: 0,
})

export const activityQuery = infiniteQueryOptions({
  queryKey: key('activity'),
  queryFn: ({ pageParam: cursor, signal }) =>
    unwrap(api.GET('/api/v1/vault/activity', { params: { query: { cursor, limit: 50 } }, signal })),
  ...byCursor,
  staleTime: 0,
})
