import { useEffect, useEffectEvent } from 'react'
import type { Work } from '../api/types'
import { artworkUrl } from '../api/urls'
import type { Playback } from './Playback'

interface Options {
  work: Work | undefined
  /** Offers skip buttons of these lengths. Without it, the system shows previous and next. */
  skip?: { back: number; forward: number }
  onPlay?: () => void
  onPrevious?: () => void
  onNext?: () => void
}

/** Puts a title on the lock screen and under the media keys. They belong to whatever played last. */
export function useMediaSession(playback: Playback, { work, skip, onPlay, onPrevious, onNext }: Options) {
  const play = useEffectEvent(() => (onPlay ? onPlay() : playback.play()))
  const previous = useEffectEvent(() => onPrevious?.())
  const next = useEffectEvent(() => onNext?.())
  const [hasPrevious, hasNext] = [Boolean(onPrevious), Boolean(onNext)]

  useEffect(() => {
    if (!work || !('mediaSession' in navigator)) return
    const session = navigator.mediaSession
    const described = {
      title: work.title,
      artist: work.show?.title ?? work.creators.join(', '),
      album: work.parent?.title ?? work.series?.title ?? '',
      artwork: [{ src: artworkUrl(work.artwork_id, 'medium') }],
    }
    // A lock screen is seen by anyone.
    const metadata = new MediaMetadata(work.in_vault ? { title: 'Alcove' } : described)
    const handlers: [MediaSessionAction, MediaSessionActionHandler | undefined][] = [
      ['play', () => play()],
      ['pause', () => playback.pause()],
      ['seekto', ({ seekTime }) => playback.seek(seekTime ?? 0)],
      ['seekbackward', skip && (({ seekOffset }) => playback.skip(-(seekOffset ?? skip.back)))],
      ['seekforward', skip && (({ seekOffset }) => playback.skip(seekOffset ?? skip.forward))],
      ['previoustrack', hasPrevious ? () => previous() : undefined],
      ['nexttrack', hasNext ? () => next() : undefined],
    ]

    const follow = () => {
      const { status, time, duration } = playback.state
      if (session.metadata !== metadata) {
        if (status !== 'playing') return
        session.metadata = metadata
        for (const [action, handler] of handlers) session.setActionHandler(action, handler ?? null)
      }
      session.playbackState = status === 'playing' ? 'playing' : 'paused'
      const { playbackRate } = playback.media
      session.setPositionState({ duration, playbackRate, position: Math.min(time, duration) })
    }
    follow()
    const unsubscribe = playback.subscribe(follow)
    return () => {
      unsubscribe()
      if (session.metadata !== metadata) return
      session.metadata = null
      session.playbackState = 'none'
      for (const [action] of handlers) session.setActionHandler(action, null)
    }
  }, [playback, work, skip, hasPrevious, hasNext])
}
