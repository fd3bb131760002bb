import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages, byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type Application = Schemas['Application']
export type Copy = Schemas['Copy']
export type Device = Schemas['Device']
export type Key = Schemas['Key']
export type PairingRequest = Schemas['PairingRequest']
export type Permission = Application['permissions'][number]

/** Applications, keys and devices count and end one another, so a change refreshes them all. */
export const appsKey = [...keys.catalog, 'apps']

export const devicesQuery = queryOptions({
  queryKey: [...appsKey, 'devices'],
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/devices', { params: { query } }))),
  // One that has just been approved connects within seconds.
  refetchInterval: ({ state }) => (state.data?.some((device) => !device.last_seen_at) ? 3000 : false),
})

export const allDevicesQuery = queryOptions({
  queryKey: [...appsKey, 'all-devices'],
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/all-devices', { params: { query } }))),
})

export const applicationsQuery = queryOptions({
  queryKey: [...appsKey, 'applications'],
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/applications', { params: { query } }))),
})

export const keysQuery = queryOptions({
  queryKey: [...appsKey, 'keys'],
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/keys', { params: { query } }))),
})

export function isUnderWay({ state }: Copy): boolean {
  return state === 'waiting' || state === 'preparing'
}

export const copiesQuery = infiniteQueryOptions({
  queryKey: [...keys.catalog, 'copies'],
  queryFn: ({ pageParam: cursor }) => unwrap(api.GET('/api/v1/copies', { params: { query: { cursor } } })),
  ...byCursor,
  refetchInterval: ({ state }) =>
    state.data?.pages.some((page) => page.items.some(isUnderWay)) ? 1000 : false,
})

export function requestCopies(workId: string, body: Schemas['CopyRequest']) {
  return unwrap(api.POST('/api/v1/works/{id}/copies', { params: { path: { id: workId } }, body }))
}
