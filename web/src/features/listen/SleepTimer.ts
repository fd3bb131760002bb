import type { Chapter } from '../../api/types'
import type { Playback } from '../../playback/Playback'
import { Store } from '../../playback/store'
import { chapterAt } from '../../playback/timeline'

/** When the sound will stop: at a time of day, or where the chapter or song ends. */
export type Sleep = { at: number; minutes: number } | 'end' | undefined

export class SleepTimer extends Store<{ sleep: Sleep }> {
  readonly #playback: Playback
  #cancel: (() => void) | undefined

  constructor(playback: Playback) {
    super({ sleep: undefined })
    this.#playback = playback
  }

  after(minutes: number) {
    const timer = setTimeout(() => this.#ring(), minutes * 60_000)
    this.#set({ at: Date.now() + minutes * 60_000, minutes }, () => clearTimeout(timer))
  }

  /** Only playing over a chapter's end counts, so a skip does not set it off. */
  atEnd(chapters: () => Chapter[]) {
    let before = this.#playback.state
    const watch = () => {
      const [last, now] = [before, this.#playback.state]
      before = now
      const step = now.time - last.time
      const chapter = chapterAt(chapters(), now.time)
      if (step > 0 && step < 2 && chapter > 0 && chapter !== chapterAt(chapters(), last.time)) this.#ring()
    }
    this.#set('end', this.#playback.subscribe(watch))
  }

  /** Whether it was waiting for this title's end, in which case the next must not start. */
  endsHere(): boolean {
    const waiting = this.state.sleep === 'end'
    if (waiting) this.off()
    return waiting
  }

  off() {
    this.#set(undefined)
  }

  #ring() {
    this.off()
    this.#playback.pause()
  }

  #set(sleep: Sleep, cancel?: () => void) {
    this.#cancel?.()
    this.#cancel = cancel
    this.update({ sleep })
  }
}
