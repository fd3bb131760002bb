import { useQueries } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { errorMessage } from '../../api/errors'
import { parseCues } from '../../playback/cues'
import { useStore } from '../../playback/store'
import { textQuery, textTrackQuery } from '../../playback/textTracks'
import type { SubtitleTrack } from './tracks'
import type { VideoPlayback } from './useVideo'

/** The server gives the subtitles inside a file in stretches of this length. */
const windowSeconds = 30
const offsetStep = 0.25

export type Subtitles = ReturnType<typeof useSubtitles>

/** Shows a track of text over whichever file is playing. The browser draws it. */
export function useSubtitles(playback: VideoPlayback, track: SubtitleTrack | undefined) {
  const [offsets, setOffsets] = useState<Record<string, number>>({})
  const [screen] = useState(() => playback.media.addTextTrack('subtitles'))
  const offset = offsets[track?.id ?? ''] ?? 0
  const fileId = useStore(playback, ({ part }) => part?.file.id)
  const window = useStore(playback, ({ part, time }) =>
    part && track?.stream !== undefined
      ? Math.floor((part.from + time - part.start - offset) / windowSeconds)
      : 0,
  )

  function queries() {
    if (!track || track.isBurned) return []
    if (track.stream === undefined) return [textTrackQuery(track.id)]
    return [window, window + 1, window - 1]
      .filter((number) => number >= 0)
      .map((number) =>
        textQuery(`stream/files/${fileId}/subtitles/${track.stream}?at=${number * windowSeconds}`),
      )
  }
  const { text, error } = useQueries({
    queries: queries(),
    combine: (results) => ({
      text: results.map(({ data }) => data ?? '').join('\n'),
      error: results.find(({ isLoadingError }) => isLoadingError)?.error,
    }),
  })

  useEffect(() => {
    const cues = parseCues(text).map(({ start, end, text, onTop }) =>
      Object.assign(new VTTCue(start + offset, end + offset, text), onTop && { line: 0 }),
    )
    screen.mode = 'showing'
    for (const cue of cues) screen.addCue(cue)
    return () => {
      for (const cue of cues) if (cue.track) screen.removeCue(cue)
    }
  }, [screen, text, offset])

  const setOffset = (seconds: number) => track && setOffsets({ ...offsets, [track.id]: seconds })
  return {
    current: track,
    /** Why the current track is not showing. */
    problem: error ? errorMessage(error) : undefined,
    /** How much later than written the lines show. */
    offset,
    nudge: (direction: 1 | -1) => track?.isBurned || setOffset(offset + direction * offsetStep),
    resetOffset: () => setOffset(0),
  }
}

export function describeOffset(offset: number): string {
  return offset === 0 ? 'as written' : `${Math.abs(offset)} sec ${offset < 0 ? 'earlier' : 'later'}`
}
