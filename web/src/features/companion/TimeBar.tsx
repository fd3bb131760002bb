import { formatClock } from '../../ui/format'
import { Scrubber } from '../../ui/Scrubber'
import type { Scene } from './queries'
import styles from './Stage.module.css'

interface Props {
  scene: Scene
  /** Counted as progress is, like the second that it gives back. */
  seconds: number
  step: number
  onMove: (seconds: number) => void
}

export function within({ start_seconds: start, duration_seconds: duration }: Scene, seconds: number): number {
  return Math.max(start, duration > 0 ? Math.min(seconds, start + duration) : seconds)
}

export function chapterName({ chapters }: Scene, index: number | undefined): string | undefined {
  return index === undefined ? undefined : chapters[index] || `Section ${index + 1}`
}

export function TimeBar({ scene, seconds, step, onMove }: Props) {
  const { start_seconds: start, duration_seconds: duration } = scene
  const time = within(scene, seconds) - start
  return (
    <div>
      <Scrubber
        label="Position"
        value={time}
        max={duration}
        describe={(at) => `${formatClock(at)} of ${formatClock(duration)}`}
        preview={(at) => ({ label: formatClock(at) })}
        onStep={(direction) => onMove(within(scene, seconds + direction * step))}
        onCommit={(at) => onMove(start + at)}
      />
      <p className={styles.times}>
        <span>{formatClock(time)}</span>
        <span>{chapterName(scene, scene.chapter_index)}</span>
        <span>{formatClock(duration)}</span>
      </p>
    </div>
  )
}
