import { infiniteQueryOptions, queryOptions, useQueryClient } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages, byCursor } from '../../api/queries'

export const foldersQuery = queryOptions({
  queryKey: keys.folders,
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/folders', { params: { query }, signal }))),
})

export const problemsQuery = infiniteQueryOptions({
  queryKey: keys.problems,
  queryFn: ({ pageParam: cursor, signal }) =>
    unwrap(api.GET('/api/v1/scan/problems', { params: { query: { cursor, limit: 25 } }, signal })),
  ...byCursor,
})

export const missingQuery = infiniteQueryOptions({
  queryKey: keys.missing,
  queryFn: ({ pageParam: cursor, signal }) =>
    unwrap(api.GET('/api/v1/scan/missing', { params: { query: { cursor, limit: 25 } }, signal })),
  ...byCursor,
})

export const duplicatesQuery = infiniteQueryOptions({
  queryKey: keys.duplicates,
  queryFn: ({ pageParam: cursor, signal }) =>
    unwrap(api.GET('/api/v1/duplicates', { params: { query: { cursor, limit: 10 } }, signal })),
  ...byCursor,
})

export const toolsQuery = infiniteQueryOptions({
  queryKey: keys.tools,
  queryFn: ({ pageParam: cursor, signal }) =>
    unwrap(api.GET('/api/v1/tools', { params: { query: { cursor } }, signal })),
  ...byCursor,
})

export function serverFoldersQuery(path: string | undefined) {
  return queryOptions({
    queryKey: keys.serverFolders(path),
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/server-folders', { params: { query: { path } }, signal })),
    staleTime: 0,
    gcTime: 0,
  })
}

/** Refetches all that a change to libraries or folders can affect. */
export function useRefresh() {
  const client = useQueryClient()
  return () =>
    Promise.all([keys.scan, keys.catalog].map((queryKey) => client.invalidateQueries({ queryKey })))
}
