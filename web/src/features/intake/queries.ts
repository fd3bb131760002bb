import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { byCursor } from '../../api/queries'
import { appsKey } from '../devices/queries'

export const rejectedQuery = infiniteQueryOptions({
  queryKey: [...keys.view, 'rejected'],
  queryFn: ({ pageParam: cursor }) =>
    unwrap(api.GET('/api/v1/view/rejected', { params: { query: { cursor } } })),
  ...byCursor,
})

export const backupsQuery = queryOptions({
  queryKey: [...keys.view, 'backups'],
  queryFn: async () => (await unwrap(api.GET('/api/v1/view/backups'))).items,
})

export const backupDevicesQuery = queryOptions({
  queryKey: [...appsKey, 'backup-devices'],
  queryFn: async () => (await unwrap(api.GET('/api/v1/backup-devices'))).items,
})
