import { infiniteQueryOptions, useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { allPages, byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import type { Timeline } from '../../playback/timeline'
import { type Stretch, stretchesOf } from './stretches'

const touches = ['catalog', 'segments']

export interface Stretches {
  all: Stretch[] | undefined
  error: unknown
}

export function useStretches(id: string, timeline: Timeline): Stretches {
  const { data, error } = useQuery({
    queryKey: [...touches, id],
    queryFn: ({ signal }) =>
      allPages((query) =>
        unwrap(api.GET('/api/v1/works/{id}/segments', { params: { path: { id }, query }, signal })),
      ),
  })
  return { all: data && stretchesOf(data, timeline), error }
}

export const suggestionsQuery = infiniteQueryOptions({
  queryKey: [...touches, 'suggestions'],
  queryFn: ({ pageParam: cursor, signal }) =>
    unwrap(api.GET('/api/v1/segment-suggestions', { params: { query: { cursor, limit: 25 } }, signal })),
  staleTime: 0,
  ...byCursor,
})

export function useAccept() {
  return useChange(
    (id: string) => unwrap(api.POST('/api/v1/segments/{id}/acceptance', { params: { path: { id } } })),
    { touches },
  )
}

export function useRemove() {
  return useChange(
    (id: string) => unwrap(api.DELETE('/api/v1/segments/{id}', { params: { path: { id } } })),
    { touches },
  )
}

/** Corrects the segment that has the id, or without one marks a new one in the file. */
export function useSave({ inForm }: { inForm: boolean }) {
  return useChange(
    ({ id, file, body }: { id?: string; file: string; body: Schemas['SegmentDraft'] }) =>
      unwrap(
        id
          ? api.PUT('/api/v1/segments/{id}', { params: { path: { id } }, body })
          : api.POST('/api/v1/files/{id}/segments', { params: { path: { id: file } }, body }),
      ),
    { touches, inForm },
  )
}
