import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type Operation = Schemas['OperationView']

export const openStates: Operation['state'][] = ['running', 'waiting', 'paused']

export function operationQuery(id: string) {
  return queryOptions({
    queryKey: [...keys.operations, id],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/operations/{id}', { params: { path: { id } }, signal })),
    staleTime: 0,
    // The event stream tells of each change, but is not open during setup or in a hidden tab.
    refetchInterval: ({ state }) => (state.data?.finished_at || state.error ? false : 2000),
  })
}

export function operationsQuery(state: Operation['state'][], limit: number) {
  return infiniteQueryOptions({
    queryKey: [...keys.operations, state],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/operations', { params: { query: { state, cursor, limit } }, signal })),
    staleTime: 0,
    ...byCursor,
  })
}

export function flaggedFilesQuery(id: string) {
  return infiniteQueryOptions({
    queryKey: [...keys.operations, id, 'files'],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET('/api/v1/operations/{id}/files', {
          params: { path: { id }, query: { cursor, limit: 5 } },
          signal,
        }),
      ),
    ...byCursor,
  })
}
