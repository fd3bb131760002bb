import { useState } from 'react'
import type { Playback } from '../../playback/Playback'
import { BookmarksDialog } from './BookmarksDialog'
import type { Marked } from './queries'

/** Pauses at the end of a scene, unless the person has gone elsewhere before then. */
function playScene(playback: Playback, from: number, to: number | undefined) {
  playback.seek(from)
  playback.play()
  if (to === undefined) return
  const stop = playback.subscribe(() => {
    const { time, part } = playback.state
    if (part && time >= from - 1 && time < to) return
    stop()
    if (time >= to && time < to + 2) playback.pause()
  })
}

export function PlayerBookmarks(props: { playback: Playback; marked: Marked; onClose: () => void }) {
  const { playback } = props
  const [now] = useState(playback.state.time)
  return <BookmarksDialog {...props} now={now} onGo={(from, to) => playScene(playback, from, to)} />
}
