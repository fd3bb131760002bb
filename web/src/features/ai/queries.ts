import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type Server = Schemas['LocalAIServer']
export type Feature = Schemas['LocalAIFeature']

const usageEveryMs = 5000

export const localAIKey = ['local-ai']

export const localAIQuery = queryOptions({
  queryKey: [...localAIKey, 'settings'],
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/local-ai', { signal })),
  staleTime: 0,
})

/** It stands apart from `localAIKey`, so that no change waits for a server that is away. */
export function modelsQuery(url: string) {
  return queryOptions({
    queryKey: ['local-ai-models', url],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/local-ai/models', { signal })),
    staleTime: 0,
    retry: false,
  })
}

export const usageQuery = queryOptions({
  queryKey: [...localAIKey, 'usage'],
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/local-ai/usage', { signal })),
  staleTime: 0,
  refetchInterval: usageEveryMs,
})

/** It is asked for again whenever the count of them changes. */
export function troublesQuery(count: number) {
  return infiniteQueryOptions({
    queryKey: [...localAIKey, 'troubles', count],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET('/api/v1/local-ai/requests', {
          params: { query: { cursor, limit: 10, unsuccessful: true } },
          signal,
        }),
      ),
    placeholderData: (previous) => previous,
    ...byCursor,
  })
}

function searchByIntent(q: string, signal: AbortSignal) {
  return unwrap(api.GET('/api/v1/search/intent', { params: { query: { q } }, signal }))
}

export const intentOnQuery = queryOptions({
  queryKey: [...localAIKey, 'intent-on'],
  queryFn: async ({ signal }) => (await searchByIntent('', signal)).available,
})

/** Nothing that happens in the library refreshes it, since each time would cost the model a turn. */
export function intentQuery(wish: string) {
  return queryOptions({
    queryKey: ['intent', wish],
    queryFn: ({ signal }) => searchByIntent(wish, signal),
    staleTime: Number.POSITIVE_INFINITY,
    retry: false,
  })
}
