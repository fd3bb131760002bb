import { lazy, Suspense } from 'react'
import { useStore } from '../../playback/store'
import { currentWork } from './AudioPlayer'
import { useAudioPlayer } from './ListenProvider'

const Bar = lazy(async () => ({ default: (await import('./Bar')).Bar }))

/** What is playing, with its controls. It renders nothing, and loads nothing, until something is. */
export function PlayerBar() {
  const work = useStore(useAudioPlayer(), currentWork)
  return <Suspense>{work && <Bar work={work} />}</Suspense>
}
