import { useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { errorMessage } from '../../api/errors'
import { useStore } from '../../playback/store'
import { type TextTrackInfo, textTrackQuery } from '../../playback/textTracks'
import { textPreference, usePreference } from '../../ui/preference'
import { chooseSubtitles, off, subtitleLabel } from './subtitles'
import type { VideoPlayback } from './useVideo'

const storedChoice = textPreference('subtitles')

export interface Subtitles {
  tracks: TextTrackInfo[]
  current: TextTrackInfo | undefined
  /** Why the current track is not showing. */
  problem: string | undefined
  choose(track: TextTrackInfo | undefined): void
  toggle(): void
}

/** Shows the chosen subtitles of whichever file is playing. The browser draws them. */
export function useSubtitles(playback: VideoPlayback): Subtitles {
  const file = useStore(playback, ({ part }) => part?.file)
  const [choice, setChoice] = usePreference(storedChoice)
  /** The track last picked in this title, which tells two of one name apart. */
  const [pickedId, setPickedId] = useState<string>()
  const tracks = file?.text_tracks.filter(({ kind }) => kind === 'subtitles') ?? []
  const picked = tracks.find(({ id }) => id === pickedId)
  const spoken = file?.streams.find(({ kind }) => kind === 'audio')?.language
  const current = choice === off ? undefined : (picked ?? chooseSubtitles(tracks, choice, spoken))
  const { data: text, error } = useQuery(textTrackQuery(current?.id))
  const language = current?.language ?? ''

  useEffect(() => {
    if (!text) return
    const src = URL.createObjectURL(new Blob([text], { type: 'text/vtt' }))
    const element = Object.assign(document.createElement('track'), {
      kind: 'subtitles',
      srclang: language,
      src,
    })
    playback.media.append(element)
    element.track.mode = 'showing'
    return () => {
      element.track.mode = 'disabled'
      element.remove()
      URL.revokeObjectURL(src)
    }
  }, [playback, text, language])

  function choose(track: TextTrackInfo | undefined) {
    setPickedId((track ?? current)?.id)
    setChoice(track ? subtitleLabel(track) : off)
  }

  return {
    tracks,
    current,
    problem: error && !text ? errorMessage(error) : undefined,
    choose,
    toggle() {
      if (tracks.length === 0) return
      choose(current ? undefined : (picked ?? tracks.find(({ forced }) => !forced) ?? tracks[0]))
    },
  }
}
