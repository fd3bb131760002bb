import { numberPreference } from '../ui/preference'

/** Restores an element's volume from the last visit, and keeps it for the next. */
export function rememberVolume<Media extends HTMLMediaElement>(media: Media): Media {
  const volume = numberPreference(`${media.localName}-volume`, 1, { min: 0, max: 1 })
  media.volume = volume.get()
  media.addEventListener('volumechange', () => volume.set(media.volume))
  return media
}

/** What is heard, from 0 to 1. */
export function loudness(media: HTMLMediaElement): number {
  return media.muted ? 0 : media.volume
}

export function setLoudness(media: HTMLMediaElement, level: number) {
  media.muted = level <= 0
  // The last audible level is kept for unmuting.
  if (level > 0) media.volume = Math.min(1, level)
}
