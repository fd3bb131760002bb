import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query'
import { sessionWatch } from './access'
import { api } from './client'
import { ApiError, hasStatus } from './errors'
import { keys } from './keys'

export function createQueryClient(): QueryClient {
  const noticeSignOut = (error: unknown) => {
    if (hasStatus(error, 401)) client.setQueryData(keys.session, null)
  }
  const client: QueryClient = new QueryClient({
    queryCache: new QueryCache({
      onError(error, query) {
        noticeSignOut(error)
        // What has gone, or is no longer this person's to see, leaves the page.
        if (hasStatus(error, 403) || hasStatus(error, 404)) query.setState({ data: undefined })
      },
    }),
    mutationCache: new MutationCache({ onError: noticeSignOut }),
    defaultOptions: {
      queries: {
        staleTime: 15_000,
        // Longer than a film, so that a grid still has its pages, and so its place, on the way back.
        gcTime: 6 * 60 * 60_000,
        // The server is often on this very machine, so the browser being offline says nothing.
        networkMode: 'always',
        refetchOnReconnect: true,
        retry: (failures, error) => failures < 1 && !isRefusal(error),
      },
      mutations: { networkMode: 'always' },
    },
  })
  api.use(sessionWatch(client))
  return client
}

function isRefusal(error: unknown): boolean {
  return error instanceof ApiError && error.status >= 400 && error.status < 500
}
