import { useState } from 'react'
import { useChangePreferences } from '../../api/preferences'
import type { Languages, MediaFile, Stream } from '../../api/types'
import { useTextTracks } from '../../playback/textTracks'
import { choicePreference, usePreference } from '../../ui/preference'
import { chooseSound, chooseSubtitles, off, type SubtitleTrack, soundsOf, subtitlesOf } from './tracks'
import type { Quality, Wishes } from './videoFeed'

export const qualities = ['original', '1080', '720', '480'] as const
const storedQuality = choicePreference('video-quality', 'original', qualities)
const deviceLanguage = navigator.language.replace(/-.*/, '')

export type Tracks = ReturnType<typeof useTracks>

/** The viewer's choice of sound, subtitles and quality. The languages are remembered for every device. */
export function useTracks(remembered: Languages, workId: string) {
  const [languages, setLanguages] = useState(remembered)
  const [quality, setQuality] = usePreference(storedQuality)
  // These tell apart two tracks of one language, within this title.
  const [pickedSound, setPickedSound] = useState<number>()
  const [pickedSubtitles, setPickedSubtitles] = useState<string>()
  const [asItIs, setAsItIs] = useState(false)
  const { mutate } = useChangePreferences()
  const textTracksOf = useTextTracks(workId)
  const allSubtitles = (file: MediaFile) => subtitlesOf({ ...file, text_tracks: textTracksOf(file) })

  function remember(change: Partial<Languages>) {
    setLanguages({ ...languages, ...change })
    mutate({ languages: { ...languages, ...change } })
  }

  function soundOf(file: MediaFile) {
    const sounds = soundsOf(file)
    if (asItIs) return sounds[0]
    return sounds.find(({ index }) => index === pickedSound) ?? chooseSound(sounds, languages.audio)
  }

  function subtitlesFor(file: MediaFile) {
    if (languages.subtitles === off) return undefined
    const tracks = allSubtitles(file)
    return (
      tracks.find(({ id }) => id === pickedSubtitles) ??
      chooseSubtitles(tracks, languages, soundOf(file)?.language, deviceLanguage)
    )
  }

  function pickSubtitles(track: SubtitleTrack | undefined) {
    if (!track) return remember({ subtitles: off })
    if (track.isBurned) setAsItIs(false)
    setPickedSubtitles(track.id)
    const language = !track.forced && /^[a-z]{2,3}$/.test(track.language ?? '') && track.language
    remember({ subtitles: language || '', hearing_impaired: Boolean(track.hearing_impaired) })
  }

  return {
    quality,
    setQuality(chosen: typeof quality) {
      setAsItIs(false)
      setQuality(chosen)
    },
    soundOf,
    allSubtitles,
    /** The language in which the viewer would most likely want subtitles. */
    readingLanguage:
      (languages.subtitles !== off && languages.subtitles) || languages.audio || deviceLanguage,
    subtitlesFor,
    pickSubtitles,
    pickSound({ index, language = '', commentary }: Stream) {
      setAsItIs(false)
      setPickedSound(index)
      if (!commentary && /^[a-z]{2,3}$/.test(language)) remember({ audio: language })
    },
    toggleSubtitles(file: MediaFile) {
      const [shown, tracks] = [subtitlesFor(file), allSubtitles(file)]
      if (tracks.length === 0) return
      if (shown) setPickedSubtitles(shown.id)
      const own = { ...languages, subtitles: languages.audio || deviceLanguage }
      const next =
        tracks.find(({ id }) => id === pickedSubtitles) ?? chooseSubtitles(tracks, own, undefined, '')
      pickSubtitles(shown ? undefined : (next ?? tracks.find(({ forced }) => !forced) ?? tracks[0]))
    },
    /** Whether a choice, rather than the file, calls for converting. A failure then has a way out. */
    asksForConverting: (file: MediaFile) =>
      !asItIs &&
      (quality !== 'original' || subtitlesFor(file)?.isBurned || soundOf(file) !== soundsOf(file)[0]),
    askForLess: () => setAsItIs(true),
    wishesFor(file: MediaFile): Wishes {
      if (asItIs) return { audio: soundOf(file)?.index }
      const subtitles = subtitlesFor(file)
      return {
        quality: quality === 'original' ? undefined : (Number(quality) as Quality),
        audio: soundOf(file)?.index,
        burn: subtitles?.isBurned ? subtitles.stream : undefined,
      }
    },
  }
}
