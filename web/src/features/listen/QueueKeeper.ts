import { api, unwrap } from '../../api/client'
import { isRefusal } from '../../api/errors'
import type { Queue, Repeat } from './queue'

export interface KeptQueue {
  queue: Queue
  repeat: Repeat
}

const retryMs = 5000
/** The server keeps no more entries than this. */
export const longestQueue = 10_000
/** A request that is to outlive its page must stay under 64 kB. */
const longestKeptAlive = 500

function toBody({ queue: { entries, index, shuffled }, repeat }: KeptQueue) {
  return {
    entries: entries.map(({ place, work }) => ({ place, work_id: work.id })),
    current: index,
    repeat,
    shuffled,
  }
}

export function isSameQueue(a: KeptQueue, b: KeptQueue): boolean {
  return JSON.stringify(toBody(a)) === JSON.stringify(toBody(b))
}

/** Keeps the queue on the server, one save at a time, so an older one never lands on a newer. */
export class QueueKeeper {
  #unsaved: KeptQueue | undefined
  #saving: Promise<void> = Promise.resolve()

  save(kept: KeptQueue) {
    this.#unsaved = kept
    this.#saving = this.#saving.then(() => this.#send())
  }

  /** The server's queue, or nothing while this browser has a newer one to give it. */
  async fetch(): Promise<KeptQueue | undefined> {
    const saving = this.#saving
    await saving
    const { entries, current, repeat, shuffled } = await unwrap(api.GET('/api/v1/queue'))
    if (this.#unsaved || saving !== this.#saving) return undefined
    return { queue: { entries, index: current, shuffled }, repeat }
  }

  async #send() {
    const kept = this.#unsaved
    if (!kept) return
    try {
      const keepalive = kept.queue.entries.length <= longestKeptAlive
      await unwrap(api.PUT('/api/v1/queue', { body: toBody(kept), keepalive }))
    } catch (error) {
      if (!isRefusal(error)) return void setTimeout(() => this.#unsaved === kept && this.save(kept), retryMs)
    }
    if (this.#unsaved === kept) this.#unsaved = undefined
  }
}
