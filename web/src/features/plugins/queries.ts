import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages, byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type Plugin = Schemas['Plugin']

// Under the catalogue's key, since a change to a plugin also changes what it shows on titles.
const pluginsKey = [...keys.catalog, 'plugins']

// A plugin may be stopped at any time, with no event to say so.
const refreshMs = 5000

export const pathOf = (plugin: string) => ({ params: { path: { plugin } } })

export const pluginsQuery = queryOptions({
  queryKey: pluginsKey,
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/plugins', { params: { query } }))),
  refetchInterval: refreshMs,
})

export function activityQuery({ id: plugin, state, updated_at }: Plugin) {
  return infiniteQueryOptions({
    // Apart from the catalogue, which is refreshed when this plugin has just been removed.
    queryKey: ['plugin-activity', plugin, state, updated_at],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(
        api.GET('/api/v1/plugins/{plugin}/activity', {
          params: { path: { plugin }, query: { cursor, limit: 20 } },
        }),
      ),
    ...byCursor,
    placeholderData: (before) => before,
    staleTime: 0,
    refetchInterval: refreshMs,
  })
}

export const pluginFiles = ['.alcove-plugin', '.zip']
