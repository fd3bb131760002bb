import type { QueryKey } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { operations } from '../../api/schema.gen'
import type { Schemas } from '../../api/types'
import { serverUrl } from '../../api/urls'

export type Item = Schemas['ViewItem']
export type Space = 'mine' | 'shared'
export type PictureSize = 'small' | 'large' | 'full'
export type Filter = NonNullable<operations['list-view-months']['parameters']['query']>

/** Where a timeline's items come from: a space, a Gallery or a link. */
export interface PhotoFeed {
  /** Begin it with `keys.view`, and it is kept current. */
  key: QueryKey
  months(signal: AbortSignal): Promise<Schemas['Month'][]>
  page(
    query: { month: string; cursor?: string; limit: number },
    signal: AbortSignal,
  ): Promise<{ items: Item[]; next_cursor?: string | null }>
  pictureUrl(item: Item, size: PictureSize): string
  originalUrl?(item: Item): string
  motionUrl?(item: Item): string
  /** Its video, or its motion, as any browser plays it. */
  convertedUrl?(item: Item): string
  detail?(item: Item, signal: AbortSignal): Promise<Schemas['ViewItemDetail']>
  /** Its videos play, but nothing is offered for saving. */
  noDownloads?: boolean
  /** Its items are in an order of its own, in one group named `all` rather than in months. */
  arranged?: boolean
  /** Its items are in the profile's own spaces, and so can be zipped and searched for. */
  own?: boolean
  changeable: boolean
}

/** The month, or other group, in which a feed has an item. */
export const groupOf = (feed: PhotoFeed, item: Item) => (feed.arranged ? 'all' : item.captured_at.slice(0, 7))

/** The part of a feed that serves for any item that the profile sees. */
export const ownItems = {
  own: true,
  convertedUrl: (item) => serverUrl(`stream/view/items/${item.id}/converted`),
  pictureUrl: (item, size) =>
    serverUrl(`stream/view/items/${item.id}/picture?size=${size}&v=${item.version}`),
  originalUrl: (item) => serverUrl(`stream/view/items/${item.id}/original`),
  motionUrl: (item) => serverUrl(`stream/view/items/${item.id}/motion`),
  detail: ({ id }, signal) =>
    unwrap(api.GET('/api/v1/view/items/{id}', { params: { path: { id } }, signal })),
} satisfies Partial<PhotoFeed>

export function spaceFeed(filter: Filter, changeable: boolean): PhotoFeed {
  return {
    ...ownItems,
    key: [...keys.view, 'items', filter],
    months: async (signal) =>
      (await unwrap(api.GET('/api/v1/view/months', { params: { query: filter }, signal }))).items,
    page: (query, signal) =>
      unwrap(api.GET('/api/v1/view/items', { params: { query: { ...filter, ...query } }, signal })),
    changeable,
  }
}

/** A whole month. It stops being fetched as soon as nothing on screen wants it. */
export function monthQuery(feed: PhotoFeed, month: string) {
  return {
    queryKey: [...feed.key, 'month', month],
    async queryFn({ signal }: { signal: AbortSignal }) {
      const items: Item[] = []
      let cursor: string | undefined
      do {
        const page = await feed.page({ month, cursor, limit: 500 }, signal)
        items.push(...page.items)
        cursor = page.next_cursor ?? undefined
      } while (cursor)
      return items
    },
  }
}

export function detailQuery(feed: PhotoFeed, item: Item) {
  return {
    queryKey: [...feed.key, 'detail', item.id],
    queryFn: ({ signal }: { signal: AbortSignal }) => feed.detail?.(item, signal) ?? null,
  }
}
