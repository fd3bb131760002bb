import { queryOptions, skipToken } from '@tanstack/react-query'
import type { MediaFile } from '../api/types'
import { serverUrl } from '../api/urls'
import { fetchBytes } from './fetchBytes'

export type TextTrackInfo = MediaFile['text_tracks'][number]

/** Subtitles or lyrics as WebVTT, or as plain text for lyrics that have no times. */
export function textTrackQuery(id: string | undefined) {
  return queryOptions({
    queryKey: ['text-track', id],
    queryFn: id
      ? async ({ signal }) => (await fetchBytes(serverUrl(`stream/text-tracks/${id}`), signal)).text()
      : skipToken,
    gcTime: 60_000,
  })
}
