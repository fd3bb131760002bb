import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type FileToWrite = Schemas['FileToWrite']

export const writeBackKey = ['catalog', 'write-back']

/** The list fills and empties in the background, and no event tells of each file. */
const live = { staleTime: 0, refetchInterval: 3000 }

export const writeBackQuery = queryOptions({
  queryKey: writeBackKey,
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/write-back', { signal })),
  staleTime: 0,
  // Counting costs by the file.
  refetchInterval: ({ state }) =>
    live.refetchInterval + Object.values(state.data?.counts ?? {}).reduce((sum, count) => sum + count, 0) / 2,
})

export function filesQuery(status: FileToWrite['status'][]) {
  return infiniteQueryOptions({
    queryKey: [...writeBackKey, 'files', status],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET('/api/v1/write-back/files', { params: { query: { status, cursor, limit: 25 } }, signal }),
      ),
    ...byCursor,
    ...live,
  })
}

export function titleQuery(id: string) {
  return queryOptions({
    queryKey: [...writeBackKey, 'title', id],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/works/{id}/write-back', { params: { path: { id } }, signal })),
    ...live,
  })
}
