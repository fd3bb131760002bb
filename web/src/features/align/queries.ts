import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Schemas, Work } from '../../api/types'
import { useStore } from '../../playback/store'
import { currentWork } from '../listen/AudioPlayer'
import { useAudioPlayer } from '../listen/ListenProvider'

export type Alignment = Schemas['Alignment']
export type TimedSentence = Schemas['TimedSentence']

const progressEveryMs = 2000

export function isUnderway({ status }: Alignment): boolean {
  return status === 'pending' || status === 'running'
}

/** A book's pairings with its audiobooks, or the reverse. Those with a map come first, and of them the editions in use. */
export function useAlignments({ id, type }: Work): Alignment[] {
  const { data } = useQuery({
    queryKey: [...keys.catalog, 'alignments', id],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/works/{id}/alignments', { params: { path: { id } }, signal })),
    enabled: type === 'book' || type === 'audiobook',
    refetchInterval: ({ state }) => (state.data?.items.some(isUnderway) ? progressEveryMs : false),
  })
  return data?.items ?? []
}

/** The pairing that has a map, of the editions in use if there are several. */
export function useMap(work: Work, fits: (alignment: Alignment) => boolean = () => true) {
  const player = useAudioPlayer()
  const workId = useStore(player, (state) => currentWork(state)?.id)
  const editionId = useStore(player, ({ file }) => file?.edition_id)
  return useAlignments(work).find(
    (alignment) =>
      alignment.method &&
      fits(alignment) &&
      // One recording's timings are of no use with another in the player.
      (alignment.audiobook.id !== workId || !editionId || alignment.edition_id === editionId),
  )
}

export async function fetchSentences(id: string, query: { at?: number; cfi?: string; limit: number }) {
  return unwrap(api.GET('/api/v1/alignments/{id}/sentences', { params: { path: { id }, query } }))
}
