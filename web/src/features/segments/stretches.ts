import type { Part, Timeline } from '../../playback/timeline'
import type { Segment } from './words'

/** A segment on the title's clock. */
export interface Stretch {
  segment: Segment
  part: Part
  from: number
  to: number
}

/** With less than this left there is nothing to skip. A seek may also land just short of the end. */
const leastSeconds = 1
/** What follows the credits for no longer than this is a logo, not a scene. */
const tailSeconds = 5

/** Leaves out those of other editions, and of other episodes in the same file. */
export function stretchesOf(segments: Segment[], { parts }: Timeline): Stretch[] {
  return parts.flatMap((part) =>
    segments
      .filter(({ file_id }) => file_id === part.file.id)
      .map((segment) => ({
        segment,
        part,
        from: part.start + Math.max(segment.start_seconds, part.from) - part.from,
        to: part.start + Math.min(segment.end_seconds, part.to ?? Number.POSITIVE_INFINITY) - part.from,
      }))
      .filter(({ from, to }) => to - from > leastSeconds / 2),
  )
}

/** What can be skipped at a time. Where one follows on another's heels, the later has the say. */
export function stretchAt(stretches: Stretch[], time: number): Stretch | undefined {
  return stretches.findLast(
    ({ segment, from, to }) => segment.status === 'applied' && time >= from - 0.1 && time < to - leastSeconds,
  )
}

export function endsTitle({ segment, to }: Stretch, duration: number): boolean {
  return segment.kind === 'credits' && duration > 0 && to >= duration - tailSeconds
}

export function timeInFile(part: Part, time: number): number {
  return time - part.start + part.from
}
