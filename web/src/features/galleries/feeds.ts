import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { ownItems, type PhotoFeed } from '../photos/feed'
import { byId, galleriesKey } from './queries'

export type Door = 'view/galleries' | 'public-links'

/** What is not shared is left empty. */
function asDetail(told: Schemas['GalleryItemDetail']): Schemas['ViewItemDetail'] {
  return {
    ...told,
    captured_source: 'camera',
    offset_assumed: false,
    mime_type: '',
    tags: [],
    people: [],
    files: [],
  }
}

/** A Gallery's items, by either way in: the two have the same routes. */
export function galleryFeed(door: Door, id: string, arranged = false): PhotoFeed {
  const bytes = (item: { id: string }, what: string) =>
    serverUrl(`stream/${door}/${id}/items/${item.id}/${what}`)
  return {
    key: [...galleriesKey, id, 'feed', arranged],
    arranged: arranged || undefined,
    async months(signal) {
      const { items } = await unwrap(api.GET(`/api/v1/${door}/{id}/months`, { ...byId(id), signal }))
      const count = items.reduce((sum, month) => sum + month.count, 0)
      return arranged && count > 0 ? [{ month: 'all', count }] : items
    },
    page({ month, ...paging }, signal) {
      const query = arranged ? paging : { ...paging, month }
      return unwrap(api.GET(`/api/v1/${door}/{id}/items`, { params: { path: { id }, query }, signal }))
    },
    detail: async (item, signal) =>
      asDetail(
        await unwrap(
          api.GET(`/api/v1/${door}/{id}/items/{item}`, { params: { path: { id, item: item.id } }, signal }),
        ),
      ),
    pictureUrl: (item, size) => bytes(item, `picture?size=${size}`),
    originalUrl: (item) => bytes(item, 'original'),
    motionUrl: (item) => bytes(item, 'motion'),
    convertedUrl: (item) => bytes(item, 'converted'),
    changeable: false,
  }
}

/** For showing a Gallery's items one at a time, as covers are. */
export const picturesOf = (id: string) => galleryFeed('view/galleries', id)

/** What a Collection's rule picks of the viewer's own. */
export function ruleFeed(id: string): PhotoFeed {
  return {
    ...ownItems,
    key: [...galleriesKey, id, 'feed'],
    months: async (signal) =>
      (await unwrap(api.GET('/api/v1/view/collection-rules/{id}/months', { ...byId(id), signal }))).items,
    page: (query, signal) =>
      unwrap(
        api.GET('/api/v1/view/collection-rules/{id}/items', { params: { path: { id }, query }, signal }),
      ),
    changeable: false,
  }
}
