import { infiniteQueryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { byCursor } from '../../api/queries'

/** Both lists change as operations do. */
export const binKey = [...keys.operations, 'recycle-bin']

export const binQuery = infiniteQueryOptions({
  queryKey: binKey,
  queryFn: ({ pageParam: cursor, signal }) =>
    unwrap(api.GET('/api/v1/recycle-bin', { params: { query: { cursor, limit: 25 } }, signal })),
  staleTime: 0,
  ...byCursor,
})

export type ExclusionList = 'deleted' | 'merged' | 'vault'

export function exclusionsQuery(list: ExclusionList) {
  const merged = list === 'merged'
  const limit = merged ? 10 : 500
  return infiniteQueryOptions({
    queryKey: [...binKey, list],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        list === 'vault'
          ? api.GET('/api/v1/vault/excluded-files', { params: { query: { cursor, limit } }, signal })
          : api.GET('/api/v1/excluded-files', { params: { query: { cursor, merged, limit } }, signal }),
      ),
    staleTime: 0,
    ...byCursor,
  })
}
