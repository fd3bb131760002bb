import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages } from '../../api/queries'
import type { Schemas } from '../../api/types'

export const collectionsQuery = queryOptions({
  queryKey: keys.collections,
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/collections', { params: { query }, signal }))),
})

/** For curators only. */
export const fieldsQuery = queryOptions({
  queryKey: keys.collectionFields,
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/collection-fields', { signal }))).items,
})

export function fetchItems(
  id: string,
  query: { sort?: 'added' | 'year' | 'played'; cursor?: string; limit?: number },
  signal: AbortSignal,
) {
  return unwrap(api.GET('/api/v1/collections/{id}/items', { params: { path: { id }, query }, signal }))
}

export function changeCollection(id: string, body: Schemas['CollectionChange']) {
  return unwrap(api.PATCH('/api/v1/collections/{id}', { params: { path: { id } }, body }))
}
