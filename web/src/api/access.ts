// What a page holds must follow what its profile may see and do now.
import type { Query, QueryClient } from '@tanstack/react-query'
import type { Middleware } from 'openapi-fetch'
import { keys } from './keys'
import type { Schemas } from './types'

const keptGrids = 3
const toldBySession = /^urn:alcove:needs:(password|profile|admin_pin)$/

export function refreshSession(client: QueryClient): Promise<void> {
  return client.invalidateQueries({ queryKey: keys.session })
}

/**
 * Each change names the profile that this page believes it is in, since another tab may have switched.
 * A refusal that the session should have foretold shows that it is out of date.
 */
export function sessionWatch(client: QueryClient): Middleware {
  return {
    onRequest({ request, schemaPath }) {
      const session = client.getQueryData<Schemas['Session'] | null>(keys.session)
      if (session && request.method !== 'GET' && !schemaPath.startsWith('/api/v1/session')) {
        request.headers.set('Alcove-Profile', session.profile.id)
      }
    },
    async onResponse({ response }) {
      if (response.status !== 403) return
      const problem = await response
        .clone()
        .json()
        .catch(() => undefined)
      if (toldBySession.test(problem?.type)) void refreshSession(client)
    },
  }
}

/**
 * Forgets what is out of sight, and asks again for what is on screen, which stays there until the
 * answer so that nothing half typed is lost. The last few grids are asked for too, to keep their place on Back.
 */
export async function refreshAccess(client: QueryClient) {
  await refreshSession(client)
  // The page first draws the new session, and so stops asking for what it may no longer have.
  await new Promise((resolve) => setTimeout(resolve))

  const cache = client.getQueryCache()
  const isPersonal = ({ queryKey }: Query) => queryKey[0] !== keys.session[0]
  const grids = cache
    .findAll({ queryKey: keys.grids, type: 'inactive' })
    .sort((a, b) => b.state.dataUpdatedAt - a.state.dataUpdatedAt)
    .slice(0, keptGrids)
  for (const query of cache.findAll({ type: 'inactive', predicate: isPersonal })) {
    if (grids.includes(query)) continue
    if (query.getObserversCount() > 0) query.reset()
    else cache.remove(query)
  }
  await client.invalidateQueries({ predicate: isPersonal, refetchType: 'all' })
}

/** Options for a query that runs only when what the profile may see has changed. */
export const onAccessChange = { initialData: false, staleTime: Number.POSITIVE_INFINITY, gcTime: 0 }
