import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages, byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { appsKey } from '../devices/queries'

export type Unfinished = Schemas['UnfinishedUpload']

export const uploadsUrl = (id?: string) => serverUrl(`api/v1/view/uploads${id ? `/${id}` : ''}`)

/** Asks after an upload, or ends it, by tus. */
export const askTus = (method: 'HEAD' | 'DELETE', url: string) =>
  fetch(url, { method, headers: { 'Tus-Resumable': '1.0.0' } })

export const fetchUnfinished = () =>
  allPages((query) => unwrap(api.GET('/api/v1/view/uploads', { params: { query } })))

export const unfinishedQuery = queryOptions({
  queryKey: [...keys.view, 'unfinished-uploads'],
  queryFn: fetchUnfinished,
})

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
