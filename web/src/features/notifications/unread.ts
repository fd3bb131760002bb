// Apart from the other queries, since the first page's script holds it.
import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'

export const notificationsKey = ['notifications']

export const unreadQuery = queryOptions({
  queryKey: [...notificationsKey, 'unread'],
  queryFn: async () => (await unwrap(api.GET('/api/v1/notifications/unread'))).count,
  staleTime: 0,
})
