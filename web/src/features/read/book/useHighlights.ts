import { useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import { allPages } from '../../../api/queries'
import type { Highlight } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import type { BookView } from './BookView'

export type Color = Highlight['color']
export type Draft = Omit<Highlight, 'id' | 'created_at'> & { id?: string }
export type Highlights = ReturnType<typeof useHighlights>

export const colorNames: Record<Color, string> = {
  '#f5c542': 'Yellow',
  '#6cc57c': 'Green',
  '#62a8ea': 'Blue',
  '#ee7fae': 'Pink',
}
export const colors = Object.keys(colorNames) as [Color, ...Color[]]

/** A book's highlights. Those that were made in the open file are drawn on its pages. */
export function useHighlights(workId: string, fileId: string, book: BookView | undefined) {
  const path = { id: workId }
  const touches = keys.highlights(workId)
  const { data, error } = useQuery({
    queryKey: touches,
    queryFn: ({ signal }) =>
      allPages((query) =>
        unwrap(api.GET('/api/v1/works/{id}/highlights', { params: { path, query }, signal })),
      ),
  })
  const save = useChange(
    ({ id, ...body }: Draft) =>
      unwrap(
        id
          ? api.PATCH('/api/v1/highlights/{id}', {
              params: { path: { id } },
              body: { note: body.note, color: body.color },
            })
          : api.POST('/api/v1/works/{id}/highlights', { params: { path }, body }),
      ),
    { touches },
  )
  const remove = useChange(
    (id: string) => unwrap(api.DELETE('/api/v1/highlights/{id}', { params: { path: { id } } })),
    { touches },
  )

  useEffect(() => {
    book?.marks.setHighlights((data ?? []).filter(({ file_id }) => file_id === fileId))
  }, [book, data, fileId])

  return { all: data ?? [], error, save, remove }
}
