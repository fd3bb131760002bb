import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { allPages } from '../../api/queries'
import type { Schemas, Work, WorkType } from '../../api/types'

export function fieldsQuery(id: string) {
  return queryOptions({
    queryKey: ['catalog', 'fields', id],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/works/{id}/fields', { params: { path: { id } }, signal })),
    staleTime: 0,
  })
}

export function picturesQuery(id: string) {
  return queryOptions({
    queryKey: ['catalog', 'pictures', id],
    queryFn: ({ signal }) =>
      allPages((query) =>
        unwrap(api.GET('/api/v1/works/{id}/artwork', { params: { path: { id }, query }, signal })),
      ),
  })
}

export function seriesNamesQuery(type: WorkType[]) {
  return queryOptions({
    queryKey: ['catalog', 'series-names', type],
    queryFn: async ({ signal }) => {
      const all = await allPages((page) =>
        unwrap(api.GET('/api/v1/series', { params: { query: { type, ...page } }, signal })),
      )
      return [...new Set(all.map(({ title }) => title))]
    },
  })
}

/** The server's limits on how many titles one request may change. */
export const mostEdited = 500
export const mostMerged = 100

export function bulkEdit(works: Work[], edit: Omit<Schemas['BulkEdit'], 'work_ids'>) {
  return unwrap(api.POST('/api/v1/bulk-edits', { body: { work_ids: works.map(({ id }) => id), ...edit } }))
}

export function mergeInto({ id }: Work, others: Work[]) {
  const body = { work_ids: others.map((other) => other.id) }
  return unwrap(api.POST('/api/v1/works/{id}/merge', { params: { path: { id } }, body }))
}
