import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import type { MediaFile, PlaybackPlan } from '../../api/types'
import type { Way } from '../../playback/feed'
import { Playback } from '../../playback/Playback'
import { useStore } from '../../playback/store'
import { buildTimeline, resumeTime } from '../../playback/timeline'
import { rememberVolume } from '../../playback/volume'
import type { Opening } from '../../progress/opening'
import { useOutbox } from '../../progress/ProgressProvider'
import { abilities } from './abilities'
import { videoFeed, type Wishes } from './videoFeed'

export type VideoPlayback = Playback<HTMLVideoElement>

export const videoSkip = { back: 10, forward: 30 }

function createPlayback(): VideoPlayback {
  const video = rememberVolume(document.createElement('video'))
  video.playsInline = true
  return new Playback(video)
}

/** Plays a title from its saved place for as long as the caller is mounted. */
export function useVideo(opening: Opening, wishesFor: (file: MediaFile) => Wishes) {
  const outbox = useOutbox()
  const [playback] = useState(createPlayback)
  const [plan, setPlan] = useState<PlaybackPlan>()
  const timeline = useMemo(() => buildTimeline(opening), [opening])
  const startAt = resumeTime(timeline, opening.saved)
  const file = useStore(playback, ({ part }) => part?.file)
  const granted = useRef<string>(undefined)

  const open = useEffectEvent((request: Parameters<Way>[0], supports: string[]) => {
    const wishes = wishesFor(request.file)
    granted.current = JSON.stringify(wishes)
    return videoFeed(request, { ...wishes, supports }, setPlan)
  })

  useEffect(() => {
    playback.load({
      timeline,
      startAt,
      // A browser may promise more than it can do. Claiming nothing has the server convert everything.
      ways: [(request) => open(request, abilities(playback.media)), (request) => open(request, [])],
      onProgress: opening.isExtra ? undefined : (update) => outbox.note(opening.work.id, update),
      onRest: () => outbox.flush(),
    })
    return () => {
      if (document.pictureInPictureElement === playback.media) void document.exitPictureInPicture()
      playback.stop()
    }
  }, [playback, timeline, startAt, opening, outbox])

  const wanted = file && JSON.stringify(wishesFor(file))
  useEffect(() => {
    if (wanted && wanted !== granted.current) playback.reopen()
  }, [playback, wanted])

  return { playback, timeline, startAt, file, plan }
}
