import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { allPages } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type Webhook = Schemas['Webhook']

export const webhooksKey = ['webhooks']

const refreshMs = 5000
const attemptsShown = 6

export const pathOf = (id: string) => ({ params: { path: { id } } })

export const webhooksQuery = queryOptions({
  queryKey: [...webhooksKey, 'all'],
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/webhooks', { params: { query } }))),
  refetchInterval: refreshMs,
})

export const eventsQuery = queryOptions({
  queryKey: ['webhook-events'],
  queryFn: async () => (await unwrap(api.GET('/api/v1/webhook-events'))).items,
})

export function attemptsQuery(id: string) {
  const params = { path: { id }, query: { limit: attemptsShown } }
  return queryOptions({
    // Apart from the others, which are refreshed when this webhook has just been deleted.
    queryKey: ['webhook-attempts', id],
    queryFn: async () => (await unwrap(api.GET('/api/v1/webhooks/{id}/attempts', { params }))).items,
    refetchInterval: refreshMs,
  })
}

export const consentsQuery = queryOptions({
  queryKey: [...webhooksKey, 'consents'],
  queryFn: async () => (await unwrap(api.GET('/api/v1/webhook-consents'))).items,
  staleTime: 0,
})
