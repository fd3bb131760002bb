import { queryOptions } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../api/client'
import { serverUrl } from '../api/urls'
import { useChange } from '../api/useChange'
import { useSession } from '../api/useSession'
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

interface Track {
  id: string
  rejected?: boolean
}

/** Marks subtitles or lyrics as wrong. A player keeps the file as it was opened, so the marks made since are kept here. */
export function useRejectTextTrack() {
  const { mayCurate } = useSession()
  const [marks, setMarks] = useState<Record<string, boolean>>({})
  const isRejected = ({ id, rejected }: Track) => marks[id] ?? rejected ?? false
  const { mutate } = useChange(async (track: Track) => {
    const rejected = !isRejected(track)
    await unwrap(
      api.PATCH('/api/v1/text-tracks/{id}', { params: { path: { id: track.id } }, body: { rejected } }),
    )
    setMarks((earlier) => ({ ...earlier, [track.id]: rejected }))
  })
  return { isRejected, toggleRejected: mayCurate ? mutate : undefined }
}
