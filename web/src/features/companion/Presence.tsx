import { useEffect, useEffectEvent } from 'react'
import { useStart } from '../../catalog/useStart'
import { nextChapterStart } from '../../playback/timeline'
import { fetchWork } from '../../progress/opening'
import { useOutbox } from '../../progress/ProgressProvider'
import { useReportError } from '../../ui/Toasts'
import { type AudioPlayer, currentWork } from '../listen/AudioPlayer'
import { useAudioPlayer } from '../listen/ListenProvider'
import { neighbour } from '../listen/queue'
import { type Command, type Controlled, controlOf, onAir } from './onAir'
import { Pulse } from './Pulse'

/** A page that is only passed through says nothing. */
const firstBeatMs = 1000

/** A queue that is only shown here, and has not been played here, is another device's. */
function listening(player: AudioPlayer): Controlled | undefined {
  const { playback, state } = player
  const work = currentWork(state)
  if (!work || work.in_vault || !playback.state.part) return undefined
  const following =
    work.type === 'audiobook'
      ? nextChapterStart(state.chapters, playback.state.time)
      : neighbour(state.queue, 1, state.repeat)
  const { report, obey } = controlOf(playback, state.file?.work_start_seconds ?? 0, {
    play: () => player.play(),
    next: following === undefined ? undefined : () => player.next(),
    previous: () => player.previous(),
  })
  return { report: () => ({ ...report(), work_id: work.id }), obey }
}

/** What fills the window, unless sound plays on behind it. Music does not take the place of a book. */
function foremost(player: AudioPlayer): Controlled | undefined {
  const { screen } = onAir.state
  const heard = listening(player)
  const isBackground = screen?.report().state === 'reading' && currentWork(player.state)?.type === 'track'
  return heard?.report().state === 'playing' && !isBackground ? heard : (screen ?? heard)
}

/** Makes this tab one of its profile's devices, which others can follow, control and hand a title to. */
export function Presence() {
  const player = useAudioPlayer()
  const outbox = useOutbox()
  const start = useStart()
  const reportError = useReportError()

  async function open(command: Command) {
    const { action: _, work_id = '', ...place } = command
    const here = foremost(player)
    const { work_id: openId, file_id: openFile } = here?.report() ?? {}
    if (openId === work_id && openFile === place.file_id) return here?.obey(command)
    const work = await fetchWork(work_id)
    const edition = work.editions.find(({ id }) =>
      work.files.some((f) => f.id === place.file_id && f.edition_id === id),
    )
    here?.obey({ action: 'pause' })
    // Every player starts from the saved place, which the other device may have yet to send.
    if (!edition?.is_extra) outbox.note(work_id, place)
    if (work.type !== 'track') return start(work, { edition: edition?.id, at: place.position_seconds })
    await player.catchUp()
    if (currentWork(player.state)?.id === work_id) player.play()
    else player.playTracks([work], 0, { resume: true })
  }

  const obey = useEffectEvent((command: Command) => {
    if (command.action === 'open') open(command).catch(reportError)
    else foremost(player)?.obey(command)
  })

  useEffect(() => {
    const pulse = new Pulse(
      () => foremost(player)?.report() ?? { state: 'idle' },
      (command) => obey(command),
    )
    let { calls } = onAir.state
    const look = () => {
      if (calls !== onAir.state.calls) pulse.within(0)
      calls = onAir.state.calls
      pulse.look()
    }
    const unsubscribe = [onAir, player, player.playback].map((store) => store.subscribe(look))
    const listeners = new AbortController()
    const { signal } = listeners
    document.addEventListener('visibilitychange', () => pulse.within(0), { signal })
    window.addEventListener('pagehide', () => pulse.leave(), { signal })
    pulse.within(firstBeatMs)
    look()
    return () => {
      for (const end of unsubscribe) end()
      listeners.abort()
      pulse.stop()
    }
  }, [player])

  return null
}
