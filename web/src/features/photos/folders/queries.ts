import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import { allPages } from '../../../api/queries'
import type { Schemas } from '../../../api/types'
import { formatCount, joinFacts } from '../../../ui/format'
import type { Space } from '../feed'

export type Source = Schemas['ViewSource']

export function sourcesQuery(space: Space) {
  return queryOptions({
    queryKey: [...keys.view, 'sources', space],
    queryFn: async ({ signal }) =>
      (await unwrap(api.GET('/api/v1/view/sources', { params: { query: { space } }, signal }))).items,
    // The end of a scan that found nothing is not announced.
    refetchInterval: ({ state }) => Boolean(state.data?.some(isBeingRead)) && 2000,
  })
}

export function subFoldersQuery(id: string, folder: string) {
  return queryOptions({
    queryKey: [...keys.view, 'folders', id, folder],
    queryFn: ({ signal }) =>
      allPages((page) =>
        unwrap(
          api.GET('/api/v1/view/sources/{id}/folders', {
            params: { path: { id }, query: { ...page, folder } },
            signal,
          }),
        ),
      ),
  })
}

const isBeingRead = (source: Source) => source.removable && !source.last_scanned_at && !source.offline

export function describeSource(source: Source): string {
  const one = source.kind === 'personal_videos' ? 'video' : source.kind === 'photos' ? 'photo' : 'item'
  return joinFacts(
    source.offline && 'Drive offline',
    formatCount(source.item_count, one),
    isBeingRead(source) && 'being read',
    !source.in_timeline && 'not in the timeline',
  )
}
