import { isRefusal } from '../api/errors'
import type { ProgressUpdate } from '../api/types'

/** The longest that a noted position waits, and so the most that a crash can lose. */
export const saveEveryMs = 5000
const firstRetryMs = 1000
const slowestRetryMs = 15_000

export interface Noted {
  update: ProgressUpdate
  at: number
}

/** Keeps what could not be sent for the next page that opens. */
export interface Stash {
  all(): [workId: string, noted: Noted][]
  keep(workId: string, noted: Noted): void
  drop(workId: string): void
}

interface Options {
  stash: Stash
  /** The age lets the server tell a place that waited here from a newer one of another device. */
  send: (workId: string, update: ProgressUpdate, ageSeconds: number) => Promise<unknown>
  /** Called after each round that saved something. A routine round is one that nobody asked for. */
  onSaved: (routine: boolean) => void
}

/**
 * Positions on their way to the server. It holds only the newest of each title and sends one at a
 * time, so an older position never lands on a newer one. What the server misses is sent again.
 */
export class Outbox {
  readonly #options: Options
  readonly #unsent: Map<string, Noted>
  #round: Promise<void> = Promise.resolve()
  #timer: ReturnType<typeof setTimeout> | undefined
  #retryMs = firstRetryMs
  /** The last save was a routine one, so the next flush must announce it even with nothing to send. */
  #savedQuietly = false
  #mayStash = true
  /** When a position was last recorded. */
  notedAt = 0

  constructor(options: Options) {
    this.#options = options
    this.#unsent = new Map(options.stash.all())
  }

  /** Records a position, to be saved within a few seconds. */
  note(workId: string, update: ProgressUpdate) {
    // Moving it to the back keeps titles in the order of their last use, which Continue shows.
    this.#unsent.delete(workId)
    this.notedAt = Date.now()
    this.#unsent.set(workId, { update, at: this.notedAt })
    this.#timer ??= setTimeout(() => this.#queueRound(true), saveEveryMs)
  }

  /** Saves all that is noted. It resolves once each has been tried, whatever the outcome. */
  flush(): Promise<void> {
    return this.#queueRound(false)
  }

  /** Sends all that is noted without waiting for any reply, for a page that is closing. */
  dispatch(isOnline: boolean) {
    // What is likely to arrive is not stashed: sent again days later, it could bring back a forgotten place.
    if (!isOnline || this.#isFailing()) this.#stashAll()
    for (const [workId, noted] of this.#unsent) void this.#deliver(workId, noted)
  }

  #isFailing(): boolean {
    return this.#retryMs > firstRetryMs
  }

  /** From now on, what cannot be sent lasts only as long as the page. */
  stashNothing() {
    this.#mayStash = false
  }

  #stashAll() {
    if (!this.#mayStash) return
    for (const [workId, noted] of this.#unsent) this.#options.stash.keep(workId, noted)
  }

  #queueRound(routine: boolean): Promise<void> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#round = this.#round.then(() => this.#sendAll(routine))
    return this.#round
  }

  async #sendAll(routine: boolean) {
    if (this.#unsent.size === 0 && (routine || !this.#savedQuietly)) return
    for (const workId of [...this.#unsent.keys()]) {
      const noted = this.#unsent.get(workId)
      if (noted && !(await this.#deliver(workId, noted))) return this.#retryLater()
    }
    const recovered = this.#isFailing()
    this.#retryMs = firstRetryMs
    this.#savedQuietly = routine && !recovered
    this.#options.onSaved(this.#savedQuietly)
  }

  /** False when it is worth trying again. A refusal is final, so it holds up nothing behind it. */
  async #deliver(workId: string, noted: Noted): Promise<boolean> {
    try {
      await this.#options.send(workId, noted.update, Math.max(0, Date.now() - noted.at) / 1000)
    } catch (error) {
      if (!isRefusal(error)) return false
    }
    this.#options.stash.drop(workId)
    if (this.#unsent.get(workId) === noted) this.#unsent.delete(workId)
    return true
  }

  #retryLater() {
    this.#stashAll()
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#queueRound(true), this.#retryMs)
    this.#retryMs = Math.min(this.#retryMs * 2, slowestRetryMs)
  }
}
