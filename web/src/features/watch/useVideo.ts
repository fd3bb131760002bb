import { useEffect, useMemo, useState } from 'react'
import { Playback } from '../../playback/Playback'
import { buildTimeline, resumeTime } from '../../playback/timeline'
import { rememberVolume } from '../../playback/volume'
import type { Opening } from '../../progress/opening'
import { useOutbox } from '../../progress/ProgressProvider'

export type VideoPlayback = Playback<HTMLVideoElement>

export const videoSkip = { back: 10, forward: 30 }

function createPlayback(): VideoPlayback {
  const video = rememberVolume(document.createElement('video'))
  video.playsInline = true
  return new Playback(video)
}

/** Plays a title from its saved place for as long as the caller is mounted. */
export function useVideo(opening: Opening) {
  const outbox = useOutbox()
  const [playback] = useState(createPlayback)
  const timeline = useMemo(() => buildTimeline(opening), [opening])
  const startAt = resumeTime(timeline, opening.saved)

  useEffect(() => {
    playback.load({
      timeline,
      startAt,
      onProgress: opening.isExtra ? undefined : (update) => outbox.note(opening.work.id, update),
      onRest: () => outbox.flush(),
    })
    return () => {
      if (document.pictureInPictureElement === playback.media) void document.exitPictureInPicture()
      playback.stop()
    }
  }, [playback, timeline, startAt, opening, outbox])

  return { playback, timeline, startAt }
}
