// How songs sound on this device.
import type { MediaFile, Work } from '../../api/types'
import { choicePreference } from '../../ui/preference'

export const gapless = choicePreference('gapless', 'MediaSource' in globalThis ? 'on' : 'off', ['on', 'off'])
export const levelling = choicePreference('replay-gain', 'auto', ['auto', 'track', 'off'])

/** Whether one song runs on into the other on their album. */
export function runsInto(song: Work | undefined, next: Work | undefined): boolean {
  if (!song?.parent_id || !next || song.parent_id !== next.parent_id || song.id === next.id) return false
  if (song.position === null || next.position === null) return true
  return next.disc === song.disc ? next.position === song.position + 1 : next.position === 1
}

/** The factor that ReplayGain asks for, held down so that the loudest moment does not clip. */
export function replayGain({ replay_gain: tags }: MediaFile, by: 'album' | 'track'): number {
  const album = { gain: tags?.album_gain, peak: tags?.album_peak }
  const track = { gain: tags?.track_gain, peak: tags?.track_peak }
  const chosen = (by === 'album' ? [album, track] : [track, album]).find(({ gain }) => gain !== undefined)
  return chosen ? Math.min(10 ** ((chosen.gain ?? 0) / 20), 1 / (chosen.peak || 1e-3)) : 1
}
