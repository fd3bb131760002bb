import { errorMessage } from '../api/errors'
import type { Chosen } from './chosen'
import { askTus, type Destination, fetchUnfinished, type Unfinished, uploadsUrl } from './destination'
import { largestPiece, type Sending, send } from './send'

/** A browser allows six connections, and the thumbnails need some. */
const atOnce = 3
const redrawMs = 150

/** `arrived` is safe but not yet filed, `stray` is a sidecar without its photo, and `delivered` is in the Import folder. */
export type Status =
  | 'queued'
  | 'sending'
  | 'stalled'
  | 'arrived'
  | 'stray'
  | 'filed'
  | 'delivered'
  | 'duplicate'
  | 'rejected'
  | 'failed'

export interface Task extends Sending {
  id: number
  status: Status
  sentBytes: number
  reason?: string
  /** What the server had part of when the file was chosen. */
  earlier: Promise<Unfinished[]>
}

export const isUnderWay = ({ status }: Task) => ['queued', 'sending', 'stalled'].includes(status)

const isSameFile = ({ file }: Chosen, left: Unfinished) =>
  file.name.normalize() === left.file_name &&
  file.size === left.size_bytes &&
  file.lastModified === Date.parse(left.modified_at ?? '')

function settle(task: Task, header: (name: string) => string | null | undefined) {
  const outcomes = ['stray', 'filed', 'delivered', 'duplicate', 'rejected'] as const
  task.status = outcomes.find((state) => state === header('Alcove-State')) ?? 'arrived'
  task.reason = header('Alcove-Reason') ?? undefined
  task.sentBytes = task.file.size
}

const warnOfLeaving = (event: BeforeUnloadEvent) => event.preventDefault()

/** The files that one person has chosen, sent a few at a time. */
export class UploadQueue {
  private tasks: Task[] = []
  private shown: readonly Task[] = []
  private nextId = 0
  private readonly running = new Map<Task, AbortController>()
  private readonly pieces = { bytes: largestPiece }
  private readonly listeners = new Set<() => void>()
  private redraw: ReturnType<typeof setTimeout> | undefined
  private readonly profileId: string
  private readonly onIdle: () => void

  constructor(profileId: string, onIdle: () => void) {
    this.profileId = profileId
    this.onIdle = onIdle
  }

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  readonly snapshot = () => this.shown

  add(chosen: Chosen[], to: Destination) {
    const earlier = fetchUnfinished(to).catch(() => [])
    const paths = new Set(chosen.map(({ path }) => path))
    this.tasks = this.tasks.filter(({ status, path }) => status !== 'failed' || !paths.has(path))
    for (const one of chosen)
      this.tasks.push({ ...one, to, earlier, id: this.nextId++, status: 'queued', sentBytes: 0 })
    this.shown = [...this.tasks]
    this.advance()
  }

  retryFailed() {
    for (const task of this.tasks) {
      if (task.status === 'failed') Object.assign(task, { status: 'queued', reason: undefined })
    }
    this.advance()
  }

  /** Drops what has not arrived yet, here and on the server. */
  async stop() {
    const dropped = this.tasks.filter(isUnderWay)
    this.tasks = this.tasks.filter((task) => !isUnderWay(task))
    for (const control of this.running.values()) control.abort()
    // The server removes within a day any that it is not told of.
    await Promise.allSettled(dropped.map(({ url }) => url && askTus('DELETE', url)))
    this.advance()
  }

  private advance() {
    for (const task of this.tasks) {
      if (this.running.size >= atOnce) break
      if (task.status === 'queued') void this.run(task)
    }
    if (this.running.size > 0) window.addEventListener('beforeunload', warnOfLeaving)
    else void this.finish()
    this.changed()
  }

  private async run(task: Task) {
    const control = new AbortController()
    const note = (change: Partial<Task>) => {
      Object.assign(task, change)
      this.changed()
    }
    this.running.set(task, control)
    task.status = 'sending'
    try {
      await this.findEarlierPart(task)
      const reply = await send(task, {
        profileId: this.profileId,
        pieces: this.pieces,
        signal: control.signal,
        onProgress: (sentBytes) => note({ status: 'sending', sentBytes }),
        onStall: () => note({ status: 'stalled' }),
      })
      if (reply) settle(task, (name) => reply.getHeader(name))
    } catch (error) {
      note({ status: 'failed', reason: errorMessage(error) })
    }
    this.running.delete(task)
    this.advance()
  }

  /** A file that the server has part of carries on from there. */
  private async findEarlierPart(task: Task) {
    const isFree = ({ id }: Unfinished) => !this.tasks.some(({ url }) => url === uploadsUrl(task.to, id))
    const left = (await task.earlier).find((left) => isSameFile(task, left) && isFree(left))
    if (left && !task.url)
      Object.assign(task, { url: uploadsUrl(task.to, left.id), sentBytes: left.received_bytes })
  }

  /** A sidecar that came before its photo has most likely joined it by now. */
  private async finish() {
    window.removeEventListener('beforeunload', warnOfLeaving)
    this.onIdle()
    for (const task of this.tasks) {
      if (!task.url || (task.status !== 'stray' && task.status !== 'arrived')) continue
      const reply = await askTus('HEAD', task.url).catch(() => undefined)
      if (reply?.ok) settle(task, (name) => reply.headers.get(name))
      this.changed()
    }
  }

  private changed() {
    this.redraw ??= setTimeout(() => {
      this.redraw = undefined
      this.shown = [...this.tasks]
      for (const listener of this.listeners) listener()
    }, redrawMs)
  }
}
