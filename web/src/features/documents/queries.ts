import { queryOptions, useQueries, useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { operations } from '../../api/schema.gen'
import type { Schemas } from '../../api/types'
import { serverUrl } from '../../api/urls'
import type { DocumentSearch } from '../../routes/documents'
import { useSpace } from '../photos/useSpace'
import { distinct } from './words'

export type Doc = Schemas['Document']
export type CustomField = Schemas['DocumentField']
export type Space = 'mine' | 'shared'
export type Filter = NonNullable<operations['count-documents']['parameters']['query']>
export type NameList = 'tags' | 'correspondents' | 'document-types'

export const touches = keys.view
export const keyOf = (...parts: unknown[]) => [...keys.view, 'documents', ...parts]
export const byId = (id: string) => ({ params: { path: { id } } })
export const inSpace = (space: Space) => ({ params: { query: { space } } })
export const spaceOf = ({ shared }: Doc): Space => (shared ? 'shared' : 'mine')

/** Tags are repeated rather than joined, since one may hold a comma. */
export const repeating = { querySerializer: { array: { style: 'form', explode: true } } } as const

export function filterOf(space: Space, search: DocumentSearch): Filter {
  const { q, state, correspondent, type, tags, year, view } = search
  return {
    space,
    q,
    state,
    correspondent,
    document_type: type,
    tag: tags?.split('\n'),
    year,
    saved_view: view,
  }
}

export const useDocumentOverview = (space: Space) =>
  useQuery({
    queryKey: keyOf('overview', space),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/document-overview', { ...inSpace(space), signal })),
  })

export const documentQuery = (id: string) =>
  queryOptions({
    queryKey: keyOf('one', id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/documents/{id}', { ...byId(id), signal })),
  })

export const namesQuery = (space: Space, list: NameList, counts = false) =>
  queryOptions({
    queryKey: keyOf(list, space, counts),
    async queryFn({ signal }) {
      const names: Schemas['DocumentName'][] = []
      let cursor: string | undefined
      do {
        const query = { space, counts, cursor, limit: 500 }
        const page = await unwrap(api.GET(`/api/v1/view/${list}`, { params: { query }, signal }))
        names.push(...page.items)
        cursor = page.next_cursor ?? undefined
      } while (cursor)
      return names
    },
  })

/** The names to offer as one types: the space's own, then those seen in the other. */
export function useNames(space: Space, list: NameList): string[] {
  const spaces = new Set([space, ...useSpace().spaces.map(({ name }) => name)])
  const lists = useQueries({ queries: [...spaces].map((one) => namesQuery(one, list)) })
  return distinct(lists.flatMap(({ data }) => data?.map(({ name }) => name) ?? []))
}

export const fieldsQuery = (space: Space, counts = false) =>
  queryOptions({
    queryKey: keyOf('fields', space, counts),
    queryFn: async ({ signal }) =>
      (
        await unwrap(
          api.GET('/api/v1/view/document-fields', { params: { query: { space, counts } }, signal }),
        )
      ).items,
  })

export const savedViewsQuery = (space: Space) =>
  queryOptions({
    queryKey: keyOf('saved-views', space),
    queryFn: async ({ signal }) =>
      (await unwrap(api.GET('/api/v1/view/saved-views', { ...inSpace(space), signal }))).items,
  })

export const changeDocuments = (body: Schemas['DocumentChange']) =>
  unwrap(api.PATCH('/api/v1/view/documents', { body }))

export const setTrashed = (item_ids: string[], trashed: boolean) =>
  unwrap(api.PATCH('/api/v1/view/items', { body: { item_ids, trashed } }))

export const thumbnailUrl = ({ id, version }: Doc) =>
  serverUrl(`stream/view/items/${id}/picture?v=${version}`)

export const pageUrl = ({ id, version }: Doc, page: number) =>
  serverUrl(`stream/view/documents/${id}/pages/${page}?v=${version}`)

export const originalUrl = ({ id }: Doc) => serverUrl(`stream/view/items/${id}/original`)

export function exportUrl(filter: Filter): string {
  const pairs = Object.entries(filter).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, one]),
  )
  return serverUrl(`stream/view/document-export?${new URLSearchParams(pairs)}`)
}
