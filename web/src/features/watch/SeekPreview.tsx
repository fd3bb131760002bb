import { useEffect, useState } from 'react'
import { fileUrl } from '../../api/urls'
import { partAt, type Timeline } from '../../playback/timeline'
import styles from './VideoControls.module.css'

const stepSeconds = 10
/** Each picture costs the server a run of ffmpeg, so none is asked for while the pointer sweeps. */
const restMs = 80

/** A picture from the part of the video under the pointer. The last one stays until the next has come. */
export function SeekPreview({ timeline, time }: { timeline: Timeline; time: number }) {
  const [shown, setShown] = useState<string>()
  const part = partAt(timeline, time)
  const at = part && Math.floor((part.from + time - part.start) / stepSeconds) * stepSeconds
  const wanted = part && `${fileUrl(part.file.id)}/preview?at=${at}`

  useEffect(() => {
    const picture = new Image()
    picture.onload = () => setShown(wanted)
    const timer = setTimeout(() => wanted && picture.setAttribute('src', wanted), restMs)
    return () => {
      clearTimeout(timer)
      picture.onload = null
      picture.removeAttribute('src')
    }
  }, [wanted])

  return shown && <img src={shown} alt="" className={styles.preview} />
}
