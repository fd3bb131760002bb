import type { TimedSentence } from './queries'

/** The sentence that is being read, and how much of it has been, from 0 to 1. */
export interface Spoken {
  /** Or a link within the book. */
  cfi: string
  share: number
}

/** A sentence stays marked through a pause of up to this long. */
const pauseSeconds = 2.5
/** Browsers land a seek on a frame, which may be just short of the sentence. */
const seekSlackSeconds = 0.05

export function spokenAt(sentences: TimedSentence[], time: number): Spoken | undefined {
  const sentence = sentences.findLast(
    ({ start_seconds }) => (start_seconds ?? Infinity) <= time + seekSlackSeconds,
  )
  const [start, end] = [sentence?.start_seconds ?? 0, sentence?.end_seconds ?? 0]
  if (!sentence?.sure || time > end + pauseSeconds) return undefined
  return { cfi: sentence.cfi, share: Math.max(0, Math.min(1, (time - start) / (end - start))) }
}
