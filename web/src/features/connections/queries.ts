import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { allPages } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type Connection = Schemas['PluginConnection']

const refreshMs = 3000

export const pathOf = ({ plugin_id }: Connection) => ({ params: { path: { plugin: plugin_id } } })

export const connectionsQuery = queryOptions({
  queryKey: ['plugin-connections'],
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/plugin-connections', { params: { query } }))),
  staleTime: 0,
  refetchInterval: refreshMs,
})
