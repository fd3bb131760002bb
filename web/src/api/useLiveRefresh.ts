import { type QueryClient, useQueryClient } from '@tanstack/react-query'
import { useEffect } from 'react'
import { onAir } from '../features/companion/onAir'
import { refreshAccess, refreshSession } from './access'
import { keys } from './keys'
import { throttle } from './throttle'
import { serverUrl } from './urls'

const catalogEvents = [
  'library.item_added',
  'library.item_updated',
  'library.item_removed',
  'playback.completed',
  'metadata.review_required',
  'provider.status_changed',
  'view.changed',
]
const scanEvents = ['ingestion.started', 'ingestion.completed', 'ingestion.failed']
const refreshIntervalMs = 2000
const reconnectDelayMs = 5000

/** Keeps what is on screen current, from the server's event stream. */
export function useLiveRefresh() {
  const client = useQueryClient()
  useEffect(() => {
    // A browser allows six connections to a server, so a tab out of sight gives its own up.
    let disconnect = document.hidden ? undefined : connect(client, false)
    const followVisibility = () => {
      disconnect?.()
      disconnect = document.hidden ? undefined : connect(client, true)
    }
    document.addEventListener('visibilitychange', followVisibility)
    return () => {
      document.removeEventListener('visibilitychange', followVisibility)
      disconnect?.()
    }
  }, [client])
}

function connect(client: QueryClient, missedEvents: boolean): () => void {
  let source: EventSource
  let retry: ReturnType<typeof setTimeout> | undefined
  let behind = missedEvents

  const refreshScan = () => void client.invalidateQueries({ queryKey: keys.scan })
  const refreshQueue = () => void client.invalidateQueries({ queryKey: keys.queue })
  const refreshCatalog = throttle(() => {
    // Restarting a fetch every time would starve a long list; joining it could miss the last change.
    if (client.isFetching({ queryKey: keys.catalog }) > 0) refreshCatalog.call()
    else void client.invalidateQueries({ queryKey: keys.catalog })
  }, refreshIntervalMs)
  const refreshOperations = throttle(() => void client.invalidateQueries({ queryKey: keys.operations }), 500)
  const refreshAll = () => {
    refreshScan()
    refreshCatalog.call()
  }

  function open() {
    source = new EventSource(serverUrl('api/v1/events'))
    for (const name of catalogEvents) source.addEventListener(name, refreshCatalog.call)
    for (const name of scanEvents) source.addEventListener(name, refreshAll)
    source.addEventListener('operation.changed', refreshOperations.call)
    source.addEventListener('queue.changed', refreshQueue)
    source.addEventListener('player.called', ({ data }) => onAir.call(JSON.parse(data).payload.player_id))
    source.addEventListener('access.changed', () => void refreshAccess(client))
    // A change of access is told only as it happens, so any gap may have hidden one.
    source.onopen = () => behind && void refreshAccess(client)
    source.onerror = () => {
      behind = true
      // The stream ends with its sign-in, and after a refusal the browser gives up.
      void refreshSession(client)
      if (source.readyState === EventSource.CLOSED) retry = setTimeout(open, reconnectDelayMs)
    }
  }

  open()
  return () => {
    source.close()
    clearTimeout(retry)
    refreshCatalog.cancel()
    refreshOperations.cancel()
  }
}
