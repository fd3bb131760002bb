import { ApiError } from '../../api/errors'
import type { MediaFile } from '../../api/types'
import { fileUrl } from '../../api/urls'
import { refusalOf } from '../../playback/failure'
import { type Feed, type FeedRequest, mediaSourceClass, type Way } from '../../playback/feed'

const soundType = 'audio/mp4; codecs="flac"'
const aheadSeconds = 30
const pollMs = 300
/** The element cannot seek past its duration, which is not known until the last file ends. */
const openEndSeconds = 1e7

interface Piece {
  file: MediaFile
  origin: number
  /** Known once all of it has arrived. */
  end?: number
}

const pause = () => new Promise((resolve) => setTimeout(resolve, pollMs))

function nextEvent(target: EventTarget, type: string): Promise<unknown> {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true }))
}

/** The ways that end in the server's decoding: one, or none in a browser that cannot take it. */
export function decodedWays(): Way[] {
  const Source = mediaSourceClass()
  return Source?.isTypeSupported(soundType) ? [(request) => new SoundFeed(new Source(), request)] : []
}

/**
 * Plays sound that the server has decoded. The next song is appended to the same stream, at the
 * very sample where this one ends, so no timer is involved in the join.
 */
class SoundFeed implements Feed {
  readonly #source: MediaSource
  readonly #request: FeedRequest
  readonly #closed = new AbortController()
  #buffer: SourceBuffer | undefined
  #current: Piece
  #next: Piece | undefined
  #follower: MediaFile | undefined
  /** The buffer takes one change at a time, so each task waits for the one that it interrupts. */
  #tasks: Promise<unknown>
  #task: AbortController | undefined
  /** Where the sound that is arriving began. */
  #arrivingFrom = 0

  constructor(source: MediaSource, request: FeedRequest) {
    const { media, file, from } = request
    this.#source = source
    this.#request = request
    this.#current = { file, origin: 0 }
    const url = URL.createObjectURL(source)
    this.#tasks = nextEvent(source, 'sourceopen').then(() => {
      URL.revokeObjectURL(url)
      if (!this.#closed.signal.aborted) this.#buffer = source.addSourceBuffer(soundType)
    })
    if (!window.MediaSource) media.disableRemotePlayback = true // or the managed sort never opens
    media.src = url
    media.addEventListener('seeking', () => this.#onSeek(), { signal: this.#closed.signal })
    this.#fill(this.#current, from, 0)
  }

  get origin(): number {
    return this.#current.origin
  }

  get joinsAt(): number | undefined {
    return this.#next?.origin
  }

  takeUp(file: MediaFile): boolean {
    if (this.#next?.file.id === file.id) {
      this.#current = this.#next
      this.#next = undefined
      this.#follower = undefined
    }
    return this.#current.file.id === file.id
  }

  follow(wanted: MediaFile | undefined) {
    // The next song may be cut from this same file.
    const file = wanted?.id === this.#current.file.id ? undefined : wanted
    if (file?.id === this.#follower?.id) return
    this.#follower = file
    if (this.#current.end !== undefined) this.#joinFollower(this.#current.end)
  }

  close() {
    this.#closed.abort()
    this.#task?.abort()
  }

  #joinFollower(at: number) {
    this.#next = this.#follower && { file: this.#follower, origin: at }
    if (this.#next) return this.#fill(this.#next, at, at)
    this.#run(async (buffer) => {
      await this.#clearFrom(buffer, at)
      this.#source.endOfStream()
    })
  }

  #onSeek() {
    const { currentTime, buffered } = this.#request.media
    for (let i = 0; i < buffered.length; i++) {
      if (buffered.start(i) - 0.01 <= currentTime && currentTime < buffered.end(i)) return
    }
    if (this.#task && Math.abs(currentTime - this.#arrivingFrom) < 0.01) return
    this.#next = undefined
    this.#current.end = undefined
    this.#fill(this.#current, currentTime, 0)
  }

  #run(work: (buffer: SourceBuffer, signal: AbortSignal) => Promise<void>, onError = this.#request.onError) {
    this.#task?.abort()
    const task = new AbortController()
    this.#task = task
    this.#tasks = this.#tasks
      .then(() => (task.signal.aborted || !this.#buffer ? undefined : work(this.#buffer, task.signal)))
      .catch((error: unknown) => task.signal.aborted || onError(refusalOf(error)))
      .finally(() => {
        if (this.#task === task) this.#task = undefined
      })
  }

  /** Replaces all after `keepUntil` with a piece, from a time on the element's clock to its end. */
  #fill(piece: Piece, from: number, keepUntil: number) {
    this.#arrivingFrom = from
    this.#run(
      async (buffer, signal) => {
        await this.#clearFrom(buffer, keepUntil)
        let reached = from
        while (!(await this.#receive(buffer, piece, reached, signal))) {
          // A connection that sat idle through a long pause is often dropped. It is taken up where it got to.
          if (this.#endOf(buffer) <= reached) throw new ApiError(0)
          reached = this.#endOf(buffer)
          buffer.abort()
        }
        signal.throwIfAborted()
        // A header may promise more than its file holds, so a seek can land past the last sample.
        if (buffer.buffered.length === 0 && from > piece.origin + 1) return this.#seekBack(piece, from)
        piece.end = this.#endOf(buffer)
        if (piece === this.#current) this.#joinFollower(piece.end)
        else this.#source.endOfStream()
      },
      // A follower's fault is met again, and shown, when its turn comes.
      (refusal) => (piece === this.#current ? this.#request.onError(refusal) : this.follow(undefined)),
    )
  }

  #seekBack(piece: Piece, from: number) {
    this.#request.media.currentTime = Math.max(piece.origin, from - Math.max(1, (from - piece.origin) / 20))
  }

  /** False if the connection broke off. */
  async #receive(buffer: SourceBuffer, piece: Piece, from: number, signal: AbortSignal): Promise<boolean> {
    const second = Math.max(0, from - piece.origin).toFixed(6)
    const response = await fetch(`${fileUrl(piece.file.id)}/sound?from=${second}`, { signal })
    if (!response.ok || !response.body) throw await ApiError.of(response)
    buffer.timestampOffset = from
    const reader = response.body.getReader()
    for (;;) {
      while (this.#endOf(buffer) - this.#request.media.currentTime > aheadSeconds) {
        await pause()
        signal.throwIfAborted()
      }
      const chunk = await reader.read().catch(() => undefined)
      signal.throwIfAborted()
      if (!chunk || chunk.done) return chunk !== undefined
      await this.#append(buffer, chunk.value, signal)
    }
  }

  async #append(buffer: SourceBuffer, bytes: BufferSource, signal: AbortSignal): Promise<unknown> {
    try {
      buffer.appendBuffer(bytes)
    } catch (error) {
      if (!(error instanceof DOMException && error.name === 'QuotaExceededError')) throw error
      // The browser makes room as what it holds is played.
      await pause()
      signal.throwIfAborted()
      return this.#append(buffer, bytes, signal)
    }
    return nextEvent(buffer, 'updateend')
  }

  async #clearFrom(buffer: SourceBuffer, time: number) {
    // Removing also opens a stream that has ended. A frame that starts a hair early must go too.
    if (!Number.isNaN(this.#source.duration)) {
      buffer.remove(Math.min(Math.max(0, time - 0.0001), this.#source.duration), Number.POSITIVE_INFINITY)
      await nextEvent(buffer, 'updateend')
    }
    buffer.abort()
    this.#source.duration = openEndSeconds
  }

  #endOf({ buffered }: SourceBuffer): number {
    return buffered.length > 0 ? buffered.end(buffered.length - 1) : 0
  }
}
