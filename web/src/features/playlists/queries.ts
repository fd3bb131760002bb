import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages } from '../../api/queries'
import type { PlaylistChange } from '../../api/types'

export const playlistsQuery = queryOptions({
  queryKey: keys.playlists,
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/playlists', { params: { query }, signal }))),
})

export function createPlaylist(title: string, work_ids: string[] = []) {
  return unwrap(api.POST('/api/v1/playlists', { body: { title, work_ids } }))
}

export function changePlaylist(id: string, body: PlaylistChange) {
  return unwrap(api.PATCH('/api/v1/playlists/{id}', { params: { path: { id } }, body }))
}
