import type { QueryClient } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { isRefusal } from '../../api/errors'
import { sessionQuery } from '../../api/queries'
import type { Outbox } from '../../progress/outbox'
import { dropVault, lockVault, openChannel } from './lock'

const tickMs = 1000
const askEveryMs = 5000
const heartbeatEveryMs = 20_000
const inputs = ['pointerdown', 'pointermove', 'keydown', 'wheel']

function isPlaying(): boolean {
  return [...document.querySelectorAll<HTMLMediaElement>('audio, video')].some((media) => !media.paused)
}

/**
 * Keeps the Vault open while someone uses the page, and ends the page when it locks. The page keeps
 * the time itself too, so it locks even while the server is out of reach. Returns the way to stop.
 */
export function watchVault(client: QueryClient, outbox: Outbox): () => void {
  const watching = new AbortController()
  const { signal } = watching
  const tabs = openChannel()
  let locksAt = Number.POSITIVE_INFINITY
  let [usedAt, toldAt, askedAt] = [0, 0, 0]

  function end(how: () => unknown = () => dropVault(client)) {
    if (signal.aborted) return
    watching.abort()
    how()
  }

  async function ask(heartbeat: boolean) {
    askedAt = Date.now()
    try {
      if (heartbeat) {
        toldAt = askedAt
        await unwrap(api.POST('/api/v1/session/vault/heartbeat'))
      }
      const { open, seconds_left: left } = await unwrap(api.GET('/api/v1/session/vault'))
      if (!open) return end()
      locksAt = left === null ? Number.POSITIVE_INFINITY : Date.now() + left * 1000
      if (heartbeat && !signal.aborted) tabs.postMessage(locksAt)
    } catch (error) {
      if (isRefusal(error)) end()
    }
  }

  function tick() {
    const now = Date.now()
    if (now >= locksAt) return end(() => lockVault(client, outbox))
    // A book is in a frame, whose input never reaches this window. Its turning pages are noted, though.
    usedAt = isPlaying() ? now : Math.max(usedAt, outbox.notedAt)
    const heartbeat = usedAt > toldAt && now - toldAt >= heartbeatEveryMs
    if (heartbeat || now - askedAt >= askEveryMs) void ask(heartbeat)
  }

  const followSession = () => client.getQueryData(sessionQuery.queryKey)?.vault === 'open' || end()
  const unsubscribe = client.getQueryCache().subscribe(followSession)
  const ticking = setInterval(tick, tickMs)
  signal.addEventListener('abort', () => {
    clearInterval(ticking)
    unsubscribe()
    tabs.close()
  })
  tabs.onmessage = ({ data }: MessageEvent<number>) => {
    if (data === 0) end()
    else locksAt = data
  }
  const noteUse = () => {
    usedAt = Date.now()
  }
  for (const input of inputs)
    window.addEventListener(input, noteUse, { signal, capture: true, passive: true })
  document.addEventListener('visibilitychange', tick, { signal })
  followSession()
  tick()
  return () => watching.abort()
}
