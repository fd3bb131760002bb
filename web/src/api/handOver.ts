// All of a browser's tabs share one sign-in, so they change hands together.
import { useMutation } from '@tanstack/react-query'
import { useReportError } from '../ui/Toasts'
import { api, unwrap } from './client'
import { serverUrl } from './urls'

interface Follower {
  /** Stops, and saves what is still the last person's. */
  settle?: () => Promise<void>
  changed?: () => void
}

/** How long the other tabs have to save their places. */
const settlingMs = 200

const followers = new Set<Follower>()
const tabs = new BroadcastChannel('alcove.hand-over')
tabs.onmessage = ({ data }: MessageEvent<keyof Follower>) => {
  for (const follower of followers) void follower[data]?.()
}

/** Returns the function that stops following. */
export function followHandOver(follower: Follower): () => void {
  followers.add(follower)
  return () => void followers.delete(follower)
}

/** A fresh page keeps nothing of the last person in memory. */
export function startAfresh(path: string) {
  window.location.replace(serverUrl(`.${path}`))
}

/** Makes a change after which someone else, or nobody, has this browser, and goes to a path of the app. */
export async function handOver(change: () => Promise<unknown>, path: string) {
  tabs.postMessage('settle')
  await Promise.all([
    ...[...followers].map(({ settle }) => settle?.()),
    new Promise((resolve) => setTimeout(resolve, settlingMs)),
  ])
  await change()
  tabs.postMessage('changed')
  startAfresh(path)
}

export function useSignOut() {
  return useMutation({
    mutationFn: () => handOver(() => unwrap(api.DELETE('/api/v1/session')), '/sign-in'),
    onError: useReportError(),
  })
}
