import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type Gallery = Schemas['Gallery']
export type Item = Schemas['ViewItem']

/** All that is read of Galleries starts with this key, and so is refreshed with the rest of View. */
export const galleriesKey = [...keys.view, 'galleries'] as const
export const touches = galleriesKey

export const byId = (id: string) => ({ params: { path: { id } } })

export const galleriesQuery = queryOptions({
  queryKey: [...galleriesKey, 'list'],
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/view/galleries', { params: { query }, signal }))),
})

export const galleryQuery = (id: string) =>
  queryOptions({
    queryKey: [...galleriesKey, id],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/galleries/{id}', { ...byId(id), signal })),
  })

export const linksQuery = queryOptions({
  queryKey: [...galleriesKey, 'links'],
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/view/public-links', { signal }))).items,
})

export const fieldsQuery = queryOptions({
  queryKey: ['gallery-fields'],
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/view/gallery-fields', { signal }))).items,
})

const itemsAtOnce = 2000

/** Changes a Gallery, or makes one if there is no id. A long selection goes in several requests. */
export async function saveGallery(
  id: string | undefined,
  change: Schemas['GalleryChange'],
): Promise<Gallery> {
  const { add = [], remove = [] } = change
  const body = { ...change, add: add.slice(0, itemsAtOnce), remove: remove.slice(0, itemsAtOnce) }
  const saved = await unwrap(
    id
      ? api.PATCH('/api/v1/view/galleries/{id}', { ...byId(id), body })
      : api.POST('/api/v1/view/galleries', { body }),
  )
  if (Math.max(add.length, remove.length) <= itemsAtOnce) return saved
  return saveGallery(saved.id, { add: add.slice(itemsAtOnce), remove: remove.slice(itemsAtOnce) })
}
