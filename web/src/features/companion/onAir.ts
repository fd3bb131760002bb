// What this tab is playing or showing, for its profile's other devices to follow and control.
import { useEffect, useEffectEvent } from 'react'
import type { Schemas, Work } from '../../api/types'
import type { Playback } from '../../playback/Playback'
import { Store } from '../../playback/store'

export type Heartbeat = Schemas['Heartbeat']
export type Command = Schemas['PlayerCommand']

/** A player or a reader. */
export interface Controlled {
  report(): Heartbeat
  /** It is asked to open only what it has open, and then goes to that place. */
  obey(command: Command): void
}

/** The one that fills the window. Every update asks for a heartbeat, if there is anything new to tell. */
class OnAir extends Store<{ screen: Controlled | undefined; calls: number }> {
  show(screen: Controlled | undefined) {
    this.update({ screen })
  }

  touch() {
    this.update({})
  }

  /** The server has something for this tab, or for another of the profile's. */
  call(playerId: string) {
    if (playerId === deviceId()) this.update({ calls: this.state.calls + 1 })
  }
}

export const onAir = new OnAir({ screen: undefined, calls: 0 })

const idKey = 'alcove.device'
let id: string | undefined

/** Each tab is a device, and stays the same one through a reload. */
export function deviceId(): string {
  // `crypto.randomUUID` is missing on a page that came by plain HTTP.
  const invent = () =>
    'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(Math.random() * 16).toString(16))
  try {
    id ??= sessionStorage.getItem(idKey) ?? invent()
    sessionStorage.setItem(idKey, id)
  } catch {
    id ??= invent()
  }
  return id
}

/** Offers a full-window player or reader to other devices, unless its title is one that they must not learn of. */
export function useOnAir(work: Work, screen: Controlled | undefined, playback?: Playback) {
  const report = useEffectEvent(() => ({ state: 'idle' as const, ...screen?.report(), work_id: work.id }))
  const obey = useEffectEvent((command: Command) => screen?.obey(command))
  const isOffered = screen !== undefined && !work.in_vault
  useEffect(() => {
    if (!isOffered) return
    onAir.show({ report: () => report(), obey: (command) => obey(command) })
    const unsubscribe = playback?.subscribe(() => onAir.touch())
    return () => {
      unsubscribe?.()
      onAir.show(undefined)
    }
  }, [isOffered, playback])
  useEffect(() => onAir.touch())
}

interface Steps {
  play(): void
  next: (() => void) | undefined
  previous(): void
}

/** A playback as other devices see it. They count seconds as progress does, in which the title starts at `origin`. */
export function controlOf(playback: Playback, origin: number, steps: Steps): Controlled {
  return {
    report() {
      const { status, time, part } = playback.state
      return {
        state: status === 'failed' ? 'paused' : status,
        file_id: part?.file.id,
        position_seconds: origin + time,
        has_next: steps.next !== undefined,
      }
    },
    obey({ action, position_seconds: seconds }) {
      if (seconds !== undefined) playback.seek(seconds - origin)
      if (action === 'pause') playback.pause()
      else if (action === 'open' || action === 'play') steps.play()
      else if (action !== 'seek') steps[action]?.()
    },
  }
}
