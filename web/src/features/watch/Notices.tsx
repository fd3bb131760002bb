import { RotateCcw } from 'lucide-react'
import { useEffect, useState } from 'react'
import { useStore } from '../../playback/store'
import { Button } from '../../ui/Button'
import { formatClock } from '../../ui/format'
import styles from './Notices.module.css'
import { describeOffset, type Subtitles } from './useSubtitles'
import type { VideoPlayback } from './useVideo'

/** The offer to start over stays for this much playing. */
const offerSeconds = 10
const offsetShownMs = 1500

interface Props {
  playback: VideoPlayback
  onSubtitlesOff: () => void
  subtitles: Subtitles
  resumedAt: number
}

/** Short messages over the picture, which goes on playing. */
export function Notices({ playback, subtitles, resumedAt, onSubtitlesOff }: Props) {
  const active = useStore(playback, ({ status }) => status === 'playing' || status === 'paused')
  const reconnecting = useStore(playback, (state) => state.reconnecting)
  const [offering, setOffering] = useState(resumedAt >= 1)
  const [toldOffset, setToldOffset] = useState(0)

  useEffect(() => {
    const timer = setTimeout(() => setToldOffset(subtitles.offset), offsetShownMs)
    return () => clearTimeout(timer)
  }, [subtitles.offset])

  useEffect(
    () =>
      playback.subscribe(() => {
        const { time, duration } = playback.state
        if (duration > 0 && (time < resumedAt - 1 || time > resumedAt + offerSeconds)) setOffering(false)
      }),
    [playback, resumedAt],
  )

  return (
    <div role="status" className={styles.notices}>
      {active && reconnecting && (
        <p className={styles.notice}>Alcove is not answering. This will go on as soon as it is back.</p>
      )}
      {subtitles.current && subtitles.offset !== toldOffset && (
        <p className={styles.notice}>Subtitles {describeOffset(subtitles.offset)}</p>
      )}
      {active && subtitles.problem && (
        <p className={styles.notice}>
          {subtitles.problem}
          <Button size="small" onPress={onSubtitlesOff}>
            Subtitles off
          </Button>
        </p>
      )}
      {active && offering && (
        <p className={styles.notice}>
          Resumed at {formatClock(resumedAt)}
          <Button
            icon={RotateCcw}
            size="small"
            onPress={() => {
              setOffering(false)
              playback.seek(0)
            }}
          >
            Start over
          </Button>
        </p>
      )}
    </div>
  )
}
