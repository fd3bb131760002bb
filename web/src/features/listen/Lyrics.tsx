import { useQuery } from '@tanstack/react-query'
import { useEffect, useMemo, useRef } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { errorMessage } from '../../api/errors'
import { useStore } from '../../playback/store'
import { textTrackQuery } from '../../playback/textTracks'
import type { Part } from '../../playback/timeline'
import { Loading } from '../../ui/Spinner'
import { useAudioPlayer } from './ListenProvider'
import styles from './Lyrics.module.css'
import { lyricLines } from './lyricLines'

/** Time is reported a little late, and a line is better lit early. */
const leadSeconds = 0.2

/** A song's words. When they are timed they follow the music, and a line can be pressed to go there. */
export function Lyrics({ trackId, part }: { trackId: string; part: Part }) {
  const { playback } = useAudioPlayer()
  const { data, error } = useQuery(textTrackQuery(trackId))
  const panel = useRef<HTMLElement>(null)
  const lines = useMemo(
    () =>
      lyricLines(data ?? '')
        .filter(({ start }) => start === undefined || (start >= part.from && start < (part.to ?? Infinity)))
        .map(({ start, text }, key) => ({
          key,
          text,
          time: start === undefined ? undefined : part.start + start - part.from,
        })),
    [data, part],
  )
  const current = useStore(playback, (state) =>
    lines.findLastIndex(({ time }) => time !== undefined && time <= state.time + leadSeconds),
  )

  useEffect(() => {
    const line = panel.current?.children[current]
    if (line instanceof HTMLElement) {
      panel.current?.scrollTo({ top: line.offsetTop - panel.current.clientHeight / 3 })
    }
  }, [current])

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it.
    <section ref={panel} aria-label="Lyrics" tabIndex={0} className={styles.lyrics}>
      {data === undefined ? (
        error ? (
          <p role="alert">{errorMessage(error)}</p>
        ) : (
          <Loading />
        )
      ) : (
        lines.map(({ key, time, text }) =>
          time === undefined || !text ? (
            <p key={key} dir="auto" className={styles.line}>
              {text}
            </p>
          ) : (
            <AriaButton
              key={key}
              dir="auto"
              aria-current={key === current || undefined}
              className={styles.timed}
              onPress={() => playback.seek(time)}
            >
              {text}
            </AriaButton>
          ),
        )
      )}
    </section>
  )
}
