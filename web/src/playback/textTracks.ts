import { queryOptions, useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../api/client'
import { workQuery } from '../api/queries'
import type { MediaFile, Schemas } from '../api/types'
import { serverUrl } from '../api/urls'
import { useChange } from '../api/useChange'
import { fetchBytes } from './fetchBytes'

export function textQuery(path: string) {
  return queryOptions({
    queryKey: ['text', path],
    queryFn: async ({ signal }) => (await fetchBytes(serverUrl(path), signal)).text(),
    gcTime: 60_000,
  })
}

/** Subtitles or lyrics as WebVTT, or as plain text for lyrics that have no times. */
export function textTrackQuery(id: string) {
  return textQuery(`stream/text-tracks/${id}`)
}

/** A player keeps a file as it was opened. This gives its subtitles and lyrics as they are now. */
export function useTextTracks(workId: string) {
  const files = useQuery(workQuery(workId)).data?.files
  return (file: MediaFile) => (files?.find(({ id }) => id === file.id) ?? file).text_tracks
}

/** Asks a provider for a song's lyrics, or a video's subtitles. */
export function findText(id: string, body: Schemas['TextSearch'] = {}) {
  return unwrap(api.POST('/api/v1/works/{id}/text-tracks', { params: { path: { id } }, body }))
}

/** Marking a provider's track as wrong deletes it for good. */
export function markTextTrack(id: string, rejected: boolean) {
  return unwrap(api.PATCH('/api/v1/text-tracks/{id}', { params: { path: { id } }, body: { rejected } }))
}

/** Marks a file of one's own as wrong, or lifts the mark. */
export function useToggleRejected() {
  return useChange(({ id, rejected }: { id: string; rejected?: boolean }) => markTextTrack(id, !rejected))
    .mutate
}
