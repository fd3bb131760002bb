import { type QueryClient, useQueryClient } from '@tanstack/react-query'
import { createContext, type ReactNode, use, useEffect, useState } from 'react'
import { api, unwrap } from '../api/client'
import { keys } from '../api/keys'
import { sessionQuery } from '../api/queries'
import { Outbox } from './outbox'
import { stashOf } from './stash'

const OutboxContext = createContext<Outbox | undefined>(undefined)
const saveTimeoutMs = 10_000

function createOutbox(queries: QueryClient, profileId: string): Outbox {
  return new Outbox({
    stash: stashOf(profileId),
    async send(id, update, ageSeconds) {
      // Failing keeps the place in the stash until its own profile is back.
      if (queries.getQueryData(sessionQuery.queryKey)?.profile.id !== profileId)
        throw new Error('Someone else has this browser now.')
      await unwrap(
        api.PUT('/api/v1/works/{id}/progress', {
          params: { path: { id } },
          body: { ...update, age_seconds: ageSeconds },
          keepalive: true,
          signal: AbortSignal.timeout(saveTimeoutMs),
        }),
      )
    },
    // A routine save only marks pages stale: reloading them every few seconds would be waste.
    onSaved: (routine) =>
      queries.invalidateQueries({ queryKey: keys.catalog, refetchType: routine ? 'none' : 'active' }),
  })
}

/** Saves the positions of every player and reader inside it, even after they have gone. */
export function ProgressProvider({ profileId, children }: { profileId: string; children: ReactNode }) {
  const queries = useQueryClient()
  const [outbox] = useState(() => createOutbox(queries, profileId))

  useEffect(() => {
    const listening = new AbortController()
    const { signal } = listening
    // A phone may end a hidden page without any further event.
    document.addEventListener('visibilitychange', () => document.hidden && outbox.flush(), { signal })
    window.addEventListener('pagehide', () => outbox.dispatch(navigator.onLine), { signal })
    window.addEventListener('online', () => outbox.flush(), { signal })
    void outbox.flush() // what an earlier page could not send
    return () => listening.abort()
  }, [outbox])

  return <OutboxContext value={outbox}>{children}</OutboxContext>
}

export function useOutbox(): Outbox {
  const outbox = use(OutboxContext)
  if (!outbox) throw new Error('useOutbox needs a ProgressProvider above it.')
  return outbox
}
