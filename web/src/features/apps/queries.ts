import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { allPages } from '../../api/queries'
import { appsKey } from '../devices/queries'

export const addressQuery = queryOptions({
  queryKey: [...appsKey, 'address'],
  queryFn: () => unwrap(api.GET('/api/v1/app-address')),
})

export const appPasswordsQuery = queryOptions({
  queryKey: [...appsKey, 'app-passwords'],
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/app-passwords', { params: { query } }))),
})

export const allAppPasswordsQuery = queryOptions({
  queryKey: [...appsKey, 'all-app-passwords'],
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/all-app-passwords', { params: { query } }))),
})
