import { isRefusal } from '../api/errors'
import type { ProgressUpdate } from '../api/types'

/** The longest that a noted position waits, and so the most that a crash can lose. */
export const saveEveryMs = 5000
const firstRetryMs = 1000
const slowestRetryMs = 15_000

interface Options {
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
  readonly #unsent = new Map<string, ProgressUpdate>()
  readonly #notedAt = new WeakMap<ProgressUpdate, number>()
  #round: Promise<void> = Promise.resolve()
  #timer: ReturnType<typeof setTimeout> | undefined
  #retryMs = firstRetryMs
  /** The last save was a routine one, so the next flush must announce it even with nothing to send. */
  #savedQuietly = false

  constructor(options: Options) {
    this.#options = options
  }

  /** Records a position, to be saved within a few seconds. */
  note(workId: string, update: ProgressUpdate) {
    // Moving it to the back keeps titles in the order of their last use, which Continue shows.
    this.#unsent.delete(workId)
    this.#unsent.set(workId, update)
    this.#notedAt.set(update, Date.now())
    this.#timer ??= setTimeout(() => this.#queueRound(true), saveEveryMs)
  }

  /** Saves all that is noted. It resolves once each has been tried, whatever the outcome. */
  flush(): Promise<void> {
    return this.#queueRound(false)
  }

  /** Sends all that is noted without waiting for any reply, for a page that is closing. */
  dispatch() {
    for (const [workId, update] of this.#unsent) void this.#deliver(workId, update)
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
      const update = this.#unsent.get(workId)
      if (update && !(await this.#deliver(workId, update))) return this.#retryLater()
    }
    const recovered = this.#retryMs > firstRetryMs
    this.#retryMs = firstRetryMs
    this.#savedQuietly = routine && !recovered
    this.#options.onSaved(this.#savedQuietly)
  }

  /** False when it is worth trying again. A refusal is final, so it holds up nothing behind it. */
  async #deliver(workId: string, update: ProgressUpdate): Promise<boolean> {
    try {
      await this.#options.send(
        workId,
        update,
        Math.max(0, Date.now() - (this.#notedAt.get(update) ?? 0)) / 1000,
      )
    } catch (error) {
      if (!isRefusal(error)) return false
    }
    if (this.#unsent.get(workId) === update) this.#unsent.delete(workId)
    return true
  }

  #retryLater() {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#queueRound(true), this.#retryMs)
    this.#retryMs = Math.min(this.#retryMs * 2, slowestRetryMs)
  }
}
