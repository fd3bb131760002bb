import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { pollMs } from './queries'

export function matchQuery(id: string) {
  return queryOptions({
    queryKey: ['catalog', 'match', id],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/works/{id}/match', { params: { path: { id } }, signal })),
    refetchInterval: (query) => (query.state.data?.waiting ? pollMs : false),
  })
}

/** Its key is outside the catalog's, so that a live refresh never asks a provider again. */
export function matchSearchQuery(id: string, body: Schemas['MatchSearch'], attempt: number) {
  return queryOptions({
    queryKey: ['match-search', id, body, attempt],
    queryFn: ({ signal }) =>
      unwrap(api.POST('/api/v1/works/{id}/match-search', { params: { path: { id } }, body, signal })),
    staleTime: 'static',
    gcTime: 0,
    retry: false,
  })
}

export function chooseMatch(id: string, { provider, key }: Schemas['Candidate']) {
  return unwrap(api.PUT('/api/v1/works/{id}/match', { params: { path: { id } }, body: { provider, key } }))
}

export function keepAsIs(id: string) {
  return unwrap(api.DELETE('/api/v1/works/{id}/match', { params: { path: { id } } }))
}

export function lookUpAgain(id: string, afresh = false) {
  return unwrap(api.POST('/api/v1/works/{id}/lookup', { params: { path: { id } }, body: { afresh } }))
}
