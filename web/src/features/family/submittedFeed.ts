import { api, unwrap } from '../../api/client'
import { serverUrl } from '../../api/urls'
import { ownItems, type PhotoFeed } from '../photos/feed'
import { byId, keyOf } from './queries'

/** A reviewer reaches an item by routes of their own, which open only while it waits. */
const forReviewer = {
  pictureUrl: ({ id }, size) => serverUrl(`stream/view/submitted/${id}/picture?size=${size}`),
  originalUrl: ({ id }) => serverUrl(`stream/view/submitted/${id}/original`),
  noDownloads: true,
} satisfies Partial<PhotoFeed>

/** The items of a contribution that waits. */
export function submittedFeed(id: string, mine: boolean): PhotoFeed {
  return {
    ...(mine ? ownItems : forReviewer),
    key: keyOf('submitted', id),
    months: async (signal) =>
      (await unwrap(api.GET('/api/v1/view/contributions/{id}/months', { ...byId(id), signal }))).items,
    page: (query, signal) =>
      unwrap(api.GET('/api/v1/view/contributions/{id}/items', { params: { path: { id }, query }, signal })),
    changeable: false,
  }
}
