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
  months(signal: AbortSignal): Promise<{ items: Schemas['Month'][] }>
  page(
    query: { month: string; cursor?: string; limit: number },
    signal: AbortSignal,
  ): Promise<{ items: Item[]; next_cursor?: string | null }>
  pictureUrl(item: Item, size: PictureSize): string
  originalUrl?(item: Item): string
  motionUrl?(item: Item): string
  detail?(item: Item, signal: AbortSignal): Promise<Schemas['ViewItemDetail']>
  changeable: boolean
}

/** The part of a feed that serves for any item that the profile sees. */
export const ownItems = {
  pictureUrl: (item, size) => serverUrl(`stream/view/items/${item.id}/picture?size=${size}&v=${item.version}`),
  originalUrl: (item) => serverUrl(`stream/view/items/${item.id}/original`),
  motionUrl: (item) => serverUrl(`stream/view/items/${item.id}/motion`),
  detail: ({ id }, signal) => unwrap(api.GET('/api/v1/view/items/{id}', { params: { path: { id } }, signal })),
} satisfies Partial<PhotoFeed>

export function spaceFeed(filter: Filter, changeable: boolean): PhotoFeed {
  return {
    ...ownItems,
    key: [...keys.view, 'items', filter],
    months: (signal) => unwrap(api.GET('/api/v1/view/months', { params: { query: filter }, signal })),
    page: (query, signal) =>
      unwrap(api.GET('/api/v1/view/items', { params: { query: { ...filter, ...query } }, signal })),
    changeable,
  }
}
