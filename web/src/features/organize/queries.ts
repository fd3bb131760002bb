import { infiniteQueryOptions, keepPreviousData, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages, byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type FolderMode = Schemas['FolderMode']
export type Run = Schemas['OrganiseRun']
export type Line = Schemas['LedgerLine']
export type Show = 'changes' | 'clashes' | 'copies' | 'in_place' | 'left_alone' | 'failed'

/** A run is refreshed whenever an operation changes. */
export const runsKey = [...keys.operations, 'organise'] as const

export const modesQuery = queryOptions({
  queryKey: [...keys.folders, 'modes'],
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/organise/folders', { params: { query }, signal }))),
  staleTime: 0,
})

export function changeMode(id: string, body: Schemas['FolderModeChange']) {
  return unwrap(api.PATCH('/api/v1/organise/folders/{id}', { params: { path: { id } }, body }))
}

export function namingQuery(id: string) {
  return queryOptions({
    queryKey: [...runsKey, 'naming', id],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/libraries/{id}/naming', { params: { path: { id } }, signal })),
  })
}

export function trialQuery(id: string, template: string) {
  return queryOptions({
    queryKey: ['naming-trial', id, template],
    queryFn: ({ signal }) =>
      unwrap(
        api.POST('/api/v1/libraries/{id}/naming-trials', {
          params: { path: { id } },
          body: { template },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
    retry: false,
    gcTime: 0,
  })
}

export function runsQuery(folder: string) {
  return infiniteQueryOptions({
    queryKey: [...runsKey, 'of', folder],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/organise/runs', { params: { query: { folder, cursor, limit: 5 } }, signal })),
    staleTime: 0,
    ...byCursor,
  })
}

export const isUnderWay = ({ stage }: Run) => stage === 'planning' || stage === 'moving'

export function runQuery(id: string) {
  return queryOptions({
    queryKey: [...runsKey, id],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/organise/runs/{id}', { params: { path: { id } }, signal })),
    staleTime: 0,
    // A preview's operation goes when it is ready, and so tells nobody.
    refetchInterval: ({ state }) => (state.data && !state.error && isUnderWay(state.data) ? 1000 : false),
  })
}

/** `version` is anything that changes when the lines do. */
export function linesQuery(id: string, show: Show, version: unknown) {
  return infiniteQueryOptions({
    queryKey: ['ledger', id, show, version],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET('/api/v1/ledgers/{id}', {
          params: { path: { id }, query: { show, cursor, limit: 50 } },
          signal,
        }),
      ),
    gcTime: 0,
    ...byCursor,
  })
}
