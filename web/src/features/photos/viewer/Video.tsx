import { type ComponentProps, useEffect, useEffectEvent, useRef, useState } from 'react'
import { errorMessage } from '../../../api/errors'
import type { Item, PhotoFeed } from '../feed'
import { playConverted } from './playConverted'

interface Props extends Omit<ComponentProps<'video'>, 'src' | 'onError'> {
  item: Item
  feed: PhotoFeed
  onFailure: (reason: string) => void
}

/** A home video, or a photo's motion: as it is if the browser can play that, and else converted. */
export function Video({ item, feed, onFailure, ...props }: Props) {
  const element = useRef<HTMLVideoElement>(null)
  const [converting, setConverting] = useState(false)
  const direct = item.kind === 'photos' ? feed.motionUrl?.(item) : feed.originalUrl?.(item)
  const converted = feed.convertedUrl?.(item)
  const fail = useEffectEvent((error: unknown) => onFailure(errorMessage(error)))
  useEffect(() => {
    const video = element.current
    if (!video) return
    const stop =
      converting && converted ? playConverted(video, converted, item.duration_seconds, fail) : undefined
    if (!stop && direct) video.src = direct
    return () => {
      stop?.()
      video.removeAttribute('src') // or it goes on fetching
      video.load()
    }
  }, [converting, direct, converted, item.duration_seconds])

  function giveUp() {
    if (converted && !converting) setConverting(true)
    else onFailure('This browser could not play it.')
  }
  return (
    <video
      {...props}
      ref={element}
      autoPlay
      playsInline
      onError={giveUp}
      // A browser that lacks the picture's codec may play the sound alone, and report nothing.
      onLoadedMetadata={({ currentTarget }) => !converting && currentTarget.videoWidth === 0 && giveUp()}
    />
  )
}
