import type { Chapter, MediaFile, ProgressUpdate } from '../api/types'
import type { Opening } from '../progress/opening'

/** The stretch of one file that belongs to a title. */
export interface Part {
  file: MediaFile
  /** Where the part begins on the title's clock. */
  start: number
  /** Where it begins in its file. */
  from: number
  /** Where it ends in its file, when other titles follow it there. */
  to: number | undefined
}

/**
 * A title's own clock, from zero to its end, whether it is spread over several files
 * (audiobook parts, a stacked film) or cut from a longer one (a CUE track, a double episode).
 */
export interface Timeline {
  parts: Part[]
  /** Zero when the server could not tell. */
  duration: number
  chapters: Chapter[]
}

export function buildTimeline({ work, files }: Pick<Opening, 'work' | 'files'>): Timeline {
  const offset = files[0]?.work_start_seconds ?? 0
  const parts = files.map((file) => {
    const from = file.work_start_seconds ?? 0
    return { file, from, start: file.start_seconds + from - offset, to: file.work_end_seconds ?? undefined }
  })
  const last = parts.at(-1)
  const end = last?.to ?? last?.file.duration_seconds
  const duration = last && end ? last.start + end - last.from : 0
  const chapters = (work.editions.find(({ id }) => id === files[0]?.edition_id)?.chapters ?? [])
    .map((chapter) => ({ ...chapter, start_seconds: chapter.start_seconds - offset }))
    .filter(({ start_seconds }) => start_seconds >= 0 && (duration === 0 || start_seconds < duration))
  return { parts, duration, chapters: chapters.length > 1 ? chapters : [] }
}

export function partAt({ parts }: Timeline, time: number): Part | undefined {
  return parts.findLast(({ start }) => start <= time) ?? parts[0]
}

// Browsers land a seek on a frame, which may be just short of the chapter's mark.
const seekSlackSeconds = 0.1

/** The index of the chapter that is playing at a time, or -1 before the first. */
export function chapterAt(chapters: Chapter[], time: number): number {
  return chapters.findLastIndex(({ start_seconds }) => start_seconds <= time + seekSlackSeconds)
}

/** Past this, "previous" returns to the start of what is playing rather than to the one before. */
export const restartAfterSeconds = 3

export function previousChapterStart(chapters: Chapter[], time: number): number {
  return chapters[chapterAt(chapters, time - restartAfterSeconds)]?.start_seconds ?? 0
}

export function nextChapterStart(chapters: Chapter[], time: number): number | undefined {
  return chapters[chapterAt(chapters, time) + 1]?.start_seconds
}

/** The time to start at. A place that this edition does not have gives the beginning. */
export function resumeTime(timeline: Timeline, saved: Opening['saved']): number {
  const time = (saved?.position_seconds ?? 0) - (timeline.parts[0]?.from ?? 0)
  return time > 0 && (timeline.duration === 0 || time < timeline.duration) ? time : 0
}

/** A time as the server stores it. `duration` is the browser's, which may differ from the server's. */
export function progressAt(timeline: Timeline, time: number, duration: number): ProgressUpdate {
  const within = timeline.duration > 0 ? Math.min(time, timeline.duration) : time
  return {
    position_seconds: Math.floor((within + (timeline.parts[0]?.from ?? 0)) * 1000) / 1000,
    percent: duration > 0 ? Math.min(100, (time / duration) * 100) : undefined,
    file_id: partAt(timeline, time)?.file.id,
  }
}
