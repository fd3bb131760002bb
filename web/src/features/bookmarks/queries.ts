import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages } from '../../api/queries'
import type { MediaFile } from '../../api/types'

/** The edition of a title that bookmarks are for, named by its first file. */
export interface Marked {
  workId: string
  file: MediaFile
}

/** Where the title's own clock starts on the server's, which counts from the start of a shared file. */
export function offsetOf({ file }: Marked): number {
  return file.work_start_seconds ?? 0
}

export function useBookmarks(marked: Marked | undefined) {
  const id = marked?.workId ?? ''
  return useQuery({
    queryKey: [...keys.bookmarks(id), 'list'],
    enabled: Boolean(marked),
    queryFn: ({ signal }) =>
      allPages((query) =>
        unwrap(api.GET('/api/v1/works/{id}/bookmarks', { params: { path: { id }, query }, signal })),
      ),
    select: (all) => all.filter(({ edition_id }) => [null, marked?.file.edition_id].includes(edition_id)),
  })
}

/** The bookmarks as marks for a seek bar. */
export function useTicks(marked: Marked | undefined) {
  const offset = marked ? offsetOf(marked) : 0
  return useBookmarks(marked).data?.map(({ id, position_seconds: from, end_seconds: to = from }) => ({
    id,
    from: from - offset,
    to: to - offset,
  }))
}
