import type { Playback } from '../../playback/Playback'
import { fetchSentences, type TimedSentence } from './queries'
import { type Spoken, spokenAt } from './spoken'

const atOnce = 200
const retryMs = 5000

/** Tells what is being read each time that the audiobook moves, until the returned function is called. */
export function followNarrator(
  alignmentId: string,
  playback: Playback,
  tell: (spoken: Spoken | undefined) => void,
): () => void {
  /** The sentences that are read between two times. */
  let known = { from: 0, to: 0, sentences: [] as TimedSentence[] }
  let fetching = false
  let stopped = false

  async function fetchFrom(from: number) {
    fetching = true
    try {
      const { items, next_cursor } = await fetchSentences(alignmentId, { at: from || 0.001, limit: atOnce })
      const last = items.findLast(({ end_seconds }) => end_seconds !== null)
      known = { from, to: next_cursor ? (last?.end_seconds ?? 0) : Infinity, sentences: items }
    } catch {
      // The voice goes on meanwhile, unmarked.
      await new Promise((resolve) => setTimeout(resolve, retryMs))
    }
    fetching = false
    update()
  }

  function update() {
    const { time, duration } = playback.state
    if (stopped || duration === 0) return
    if (time >= known.from && time < known.to) tell(spokenAt(known.sentences, time))
    else if (!fetching) void fetchFrom(time)
  }

  update()
  const unsubscribe = playback.subscribe(update)
  return () => {
    stopped = true
    unsubscribe()
  }
}
