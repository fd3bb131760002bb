// Locking, as a page does it. Nothing is picked out of memory piece by piece: the page is replaced.
import type { QueryClient } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import type { Work } from '../../api/types'
import { serverUrl } from '../../api/urls'
import type { Outbox } from '../../progress/outbox'

/** How long a last place has to be saved before the lock goes ahead without it. */
const savingMs = 1000

/** Carries the time, in milliseconds, until which the Vault is open in this browser. Zero has locked it. */
export const openChannel = () => new BroadcastChannel('alcove.vault')

function goDark() {
  document.documentElement.style.visibility = 'hidden'
  document.documentElement.style.opacity = '0'
  for (const media of document.querySelectorAll<HTMLMediaElement>('audio, video')) media.pause()
  if (document.fullscreenElement) void document.exitFullscreen()
  if (document.pictureInPictureElement) void document.exitPictureInPicture()
}

/** Starts the page afresh: where it was, unless that was in the Vault. */
export function dropVault(client: QueryClient) {
  goDark()
  const opened = client.getQueriesData<Work>({ queryKey: ['opening'] })
  const inside = location.href.startsWith(serverUrl('vault')) || opened.some(([, work]) => work?.in_vault)
  if (inside) location.replace(serverUrl('.'))
  else location.reload()
}

/** Hides everything at once, then locks. If the server cannot be told, the page is dropped all the same. */
export async function lockVault(client: QueryClient, outbox: Outbox) {
  goDark()
  await Promise.race([outbox.flush(), new Promise((resolve) => setTimeout(resolve, savingMs))])
  const signal = AbortSignal.timeout(5 * savingMs)
  await unwrap(api.DELETE('/api/v1/session/vault', { keepalive: true, signal })).catch(() => undefined)
  openChannel().postMessage(0)
  dropVault(client)
}
