import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { allPages } from '../../api/queries'
import type { Schemas } from '../../api/types'
import { notificationsKey } from './unread'

export type Channel = Schemas['NotificationChannel']

export const refreshMs = 10_000

export const pathOf = (channel: string) => ({ params: { path: { channel } } })

export const inboxQuery = queryOptions({
  queryKey: [...notificationsKey, 'inbox'],
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/notifications', { params: { query } }))),
  staleTime: 0,
  refetchInterval: refreshMs,
})

export const channelsQuery = queryOptions({
  queryKey: [...notificationsKey, 'channels'],
  queryFn: async () => (await unwrap(api.GET('/api/v1/notification-channels'))).items,
  staleTime: 0,
  refetchInterval: refreshMs,
})

export const settingsQuery = queryOptions({
  queryKey: [...notificationsKey, 'settings'],
  queryFn: () => unwrap(api.GET('/api/v1/notification-settings')),
})

export function changeSettings(body: Schemas['NotificationSettingsChange']) {
  return unwrap(api.PATCH('/api/v1/notification-settings', { body }))
}
