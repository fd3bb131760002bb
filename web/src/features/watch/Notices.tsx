import { RotateCcw, X } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { MediaFile } from '../../api/types'
import { downloadUrl } from '../../api/urls'
import { missingSound } from '../../playback/failure'
import { useStore } from '../../playback/store'
import { Button, buttonClass, IconButton } from '../../ui/Button'
import { formatClock } from '../../ui/format'
import styles from './Notices.module.css'
import type { Subtitles } from './useSubtitles'
import type { VideoPlayback } from './useVideo'

/** The offer to start over stays for this much playing. */
const offerSeconds = 10

interface Props {
  playback: VideoPlayback
  file: MediaFile | undefined
  subtitles: Subtitles
  resumedAt: number
}

/** Short messages over the picture, which goes on playing. */
export function Notices({ playback, file, subtitles, resumedAt }: Props) {
  const active = useStore(playback, ({ status }) => status === 'playing' || status === 'paused')
  const reconnecting = useStore(playback, (state) => state.reconnecting)
  const [offering, setOffering] = useState(resumedAt >= 1)
  const [silence, setSilence] = useState(() => file && missingSound(file, playback.media))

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
      {active && silence && file && (
        <p className={styles.notice}>
          {silence}
          <a href={downloadUrl(file.id)} download className={buttonClass({ size: 'small' })}>
            Download
          </a>
          <IconButton icon={X} label="Dismiss" size="small" onPress={() => setSilence(undefined)} />
        </p>
      )}
      {active && subtitles.problem && (
        <p className={styles.notice}>
          {subtitles.problem}
          <Button size="small" onPress={() => subtitles.choose(undefined)}>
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
