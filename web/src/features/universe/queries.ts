import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages, allWorksQuery } from '../../api/queries'
import type { Schemas } from '../../api/types'

export const universesQuery = queryOptions({
  queryKey: keys.universes,
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/universes', { params: { query }, signal }))),
})

export function universeQuery(id: string) {
  return queryOptions({
    queryKey: keys.universe(id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/universes/{id}', { params: { path: { id } }, signal })),
  })
}

/** Its titles as they were released, with those of no known year last. */
export function titlesQuery(universe: string) {
  const undated = 10_000
  return queryOptions({
    ...allWorksQuery({ universe }),
    select: (works) =>
      [...works].sort(
        (a, b) => (a.year ?? undated) - (b.year ?? undated) || (a.position ?? 0) - (b.position ?? 0),
      ),
  })
}

export function graphQuery(id: string) {
  return queryOptions({
    queryKey: keys.universe(id, 'graph'),
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/universes/{id}/graph', { params: { path: { id } }, signal })),
    // Reading a few pages moves the spoiler boundary, and no event tells of that.
    staleTime: 0,
  })
}

/** Everyone and everything in it, met or not. */
export function wholeGraphQuery(id: string) {
  const params = { path: { id }, query: { spoilers: true } }
  return queryOptions({
    queryKey: keys.universe(id, 'whole-graph'),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/universes/{id}/graph', { params, signal })),
  })
}

export function changeTitles(id: string, body: Schemas['Membership']) {
  return unwrap(api.POST('/api/v1/universes/{id}/works', { params: { path: { id } }, body }))
}
