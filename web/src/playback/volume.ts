import { numberPreference } from '../ui/preference'

/** What the person has set, apart from the correction for the song, which together make the element's volume. */
const mixes = new WeakMap<HTMLMediaElement, { level: number; gain: number }>()

function storedLevel(media: HTMLMediaElement) {
  return numberPreference(`${media.localName}-volume`, 1, { min: 0, max: 1 })
}

function mixOf(media: HTMLMediaElement) {
  return mixes.get(media) ?? { level: 1, gain: 1 }
}

function remix(media: HTMLMediaElement, change: { level?: number; gain?: number }) {
  const mix = { ...mixOf(media), ...change }
  mixes.set(media, mix)
  media.volume = Math.min(1, mix.level * mix.gain)
  // At the ceiling the volume stays as it was, and the slider must still move.
  media.dispatchEvent(new Event('volumechange'))
}

/** Restores an element's volume from the last visit. */
export function rememberVolume<Media extends HTMLMediaElement>(media: Media): Media {
  remix(media, { level: storedLevel(media).get() })
  return media
}

/** What the person has set, from 0 to 1. */
export function loudness(media: HTMLMediaElement): number {
  return media.muted ? 0 : mixOf(media).level
}

export function setLoudness(media: HTMLMediaElement, level: number) {
  media.muted = level <= 0
  // The last audible level is kept for unmuting.
  if (level <= 0) return
  remix(media, { level: Math.min(1, level) })
  storedLevel(media).set(mixOf(media).level)
}

export function setGain(media: HTMLMediaElement, gain: number) {
  remix(media, { gain })
}
