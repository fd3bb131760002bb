import { errorMessage, hasStatus } from '../../api/errors'
import type { Chapter, Work, WorkDetail } from '../../api/types'
import type { Failure } from '../../playback/failure'
import { Playback } from '../../playback/Playback'
import { Store } from '../../playback/store'
import {
  buildTimeline,
  nextChapterStart,
  previousChapterStart,
  restartAfterSeconds,
  resumeTime,
} from '../../playback/timeline'
import { rememberVolume } from '../../playback/volume'
import { fetchCurrentWork, fetchWork, planOpening } from '../../progress/opening'
import type { Outbox } from '../../progress/outbox'
import { numberPreference } from '../../ui/preference'
import { createQueue, neighbour, type Queue, type Repeat, remove, shuffle, unshuffle } from './queue'

export interface Notice extends Failure {
  title: string
}

export interface AudioState {
  queue: Queue
  repeat: Repeat
  chapters: Chapter[]
  /** Why the current title, or one that was just passed over, did not play. */
  notice: Notice | undefined
}

export interface TrackOptions {
  /** Plays the tracks in a random order, from a random one. */
  shuffle?: boolean
  /** Takes the first track up where it stopped. */
  resume?: boolean
}

type Start = number | 'resume'

export const bookSkip = { back: 15, forward: 30 }
const bookSpeed = numberPreference('audiobook-speed', 1, { min: 0.5, max: 3 })
const nextRepeat = { off: 'all', all: 'one', one: 'off' } as const
const silent = { queue: createQueue([], 0), chapters: [], notice: undefined }

export function currentWork({ queue }: AudioState): Work | undefined {
  return queue.entries[queue.index]?.work
}

/** Plays a queue of tracks, or one audiobook, and saves the place in each. */
export class AudioPlayer extends Store<AudioState> {
  readonly playback = new Playback(rememberVolume(document.createElement('audio')))
  readonly #outbox: Outbox
  /** The next track, fetched ahead so that it starts at once, even on a locked phone. */
  #upcoming: WorkDetail | undefined
  /** How the current title should start, until its details have come. */
  #unopened: { start: Start } | undefined
  #failuresInARow = 0

  constructor(outbox: Outbox) {
    super({ ...silent, repeat: 'off' })
    this.#outbox = outbox
  }

  playTracks(tracks: Work[], index: number, options: TrackOptions = {}) {
    if (tracks.length === 0) return
    const queue = options.shuffle
      ? shuffle(createQueue(tracks, Math.floor(Math.random() * tracks.length)))
      : createQueue(tracks, index)
    this.#begin(queue, options.resume ? 'resume' : 0)
  }

  /** Without `startSeconds`, it resumes. */
  playAudiobook(work: Work, startSeconds?: number) {
    this.#begin(createQueue([work], 0), startSeconds ?? 'resume')
  }

  playEntry(index: number) {
    this.#begin({ ...this.state.queue, index }, 0)
  }

  play() {
    this.update({ notice: undefined })
    if (this.#unopened) void this.#open(this.#unopened.start)
    else if (this.playback.state.status === 'ended') this.playEntry(0)
    else this.playback.play()
  }

  toggle() {
    if (this.playback.state.status === 'playing') this.playback.pause()
    else this.play()
  }

  /** The next chapter of a book, or the next track. */
  next() {
    const { chapters, queue, repeat } = this.state
    if (this.#isBook()) {
      const start = nextChapterStart(chapters, this.playback.state.time)
      if (start !== undefined) this.playback.seek(start)
      return
    }
    const index = neighbour(queue, 1, repeat)
    if (index !== undefined) this.playEntry(index)
  }

  previous() {
    const { chapters, queue, repeat } = this.state
    const { time } = this.playback.state
    const index = neighbour(queue, -1, repeat)
    if (this.#isBook()) this.playback.seek(previousChapterStart(chapters, time))
    else if (time > restartAfterSeconds || index === undefined) this.playback.seek(0)
    else this.playEntry(index)
  }

  toggleShuffle() {
    const { queue } = this.state
    this.#rearrange({ queue: queue.shuffled ? unshuffle(queue) : shuffle(queue) })
  }

  cycleRepeat() {
    this.#rearrange({ repeat: nextRepeat[this.state.repeat] })
  }

  removeEntry(index: number) {
    this.#rearrange({ queue: remove(this.state.queue, index) })
  }

  setBookSpeed(speed: number) {
    bookSpeed.set(speed)
    this.playback.setSpeed(speed)
  }

  dismissNotice() {
    this.update({ notice: undefined })
  }

  close() {
    this.#unopened = undefined
    this.playback.stop()
    this.update(silent)
  }

  #isBook(): boolean {
    return currentWork(this.state)?.type === 'audiobook'
  }

  #rearrange(change: Partial<AudioState>) {
    this.update(change)
    void this.#fetchUpcoming()
  }

  #begin(queue: Queue, start: Start) {
    this.#failuresInARow = 0
    this.update({ queue, notice: undefined })
    void this.#open(start)
  }

  #advanceTo(index: number) {
    this.update({ queue: { ...this.state.queue, index } })
    void this.#open(0)
  }

  async #open(start: Start) {
    const work = currentWork(this.state)
    if (!work) return
    if (this.#upcoming?.id === work.id && start !== 'resume') return this.#load(this.#upcoming, start)

    const request = { start }
    this.#unopened = request
    this.playback.stop()
    this.update({ chapters: [] })
    try {
      const detail = await (start === 'resume' ? fetchCurrentWork(this.#outbox, work.id) : fetchWork(work.id))
      if (this.#unopened === request) this.#load(detail, start)
    } catch (error) {
      if (this.#unopened !== request) return
      const failure = { message: errorMessage(error) }
      // When the server is away the other tracks would fail too, so the queue keeps its place.
      if (hasStatus(error, 404)) this.#passOver(work, failure)
      else this.update({ notice: { ...failure, title: work.title } })
    }
  }

  #load(work: WorkDetail, start: Start, untried = work.editions, editionId?: string) {
    const opening = planOpening(work, { editionId })
    const timeline = buildTimeline(opening)
    // A song kept in two formats plays from the one that this browser knows.
    const others = untried.filter(({ id }) => id !== (editionId ?? opening.files[0]?.edition_id))
    const fallback = work.type === 'track' ? others[0] : undefined
    this.#unopened = undefined
    this.update({ chapters: timeline.chapters })
    this.playback.setSpeed(this.#isBook() ? bookSpeed.get() : 1)
    this.playback.load({
      timeline,
      startAt: start === 'resume' ? resumeTime(timeline, opening.saved) : start,
      onProgress: (update) => this.#outbox.note(work.id, update),
      onRest: () => this.#outbox.flush(),
      onEnded: () => this.#onEnded(),
      onFailed: (failure) =>
        fallback ? this.#load(work, start, others, fallback.id) : this.#passOver(work, failure),
    })
    void this.#fetchUpcoming()
  }

  #onEnded() {
    const { queue, repeat } = this.state
    this.#failuresInARow = 0
    if (this.#isBook()) return
    if (repeat === 'one') return this.playback.play()
    const index = neighbour(queue, 1, repeat)
    if (index !== undefined) this.#advanceTo(index)
  }

  #passOver(work: Work, failure: Failure) {
    const { queue, repeat } = this.state
    this.update({ notice: { ...failure, title: work.title } })
    const index = neighbour(queue, 1, repeat)
    // A repeating queue in which nothing plays must not go round for ever.
    if (index !== undefined && ++this.#failuresInARow < queue.entries.length) this.#advanceTo(index)
  }

  async #fetchUpcoming() {
    const { queue, repeat } = this.state
    const id = queue.entries[neighbour(queue, 1, repeat) ?? -1]?.work.id
    if (!id || id === this.#upcoming?.id) return
    // A failure here is met again, and shown, when the track's turn comes.
    this.#upcoming = await fetchWork(id).catch(() => undefined)
  }
}
