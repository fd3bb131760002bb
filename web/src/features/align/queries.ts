import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Schemas, Work } from '../../api/types'

export type Alignment = Schemas['Alignment']
export type TimedSentence = Schemas['TimedSentence']

const progressEveryMs = 2000

export function isUnderway({ status }: Alignment): boolean {
  return status === 'pending' || status === 'running'
}

/** A book's pairings with its audiobooks, or the reverse. Those with a map come first. */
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
  const mapped = useAlignments(work).filter((alignment) => alignment.method && fits(alignment))
  return mapped.find(({ book, file_id }) => book.progress?.file_id === file_id) ?? mapped[0]
}

export async function fetchSentences(id: string, query: { at?: number; cfi?: string; limit: number }) {
  return unwrap(api.GET('/api/v1/alignments/{id}/sentences', { params: { path: { id }, query } }))
}
