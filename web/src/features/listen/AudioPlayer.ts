import { errorMessage, hasStatus } from '../../api/errors'
import type { Chapter, MediaFile, Work, WorkDetail } from '../../api/types'
import type { Failure } from '../../playback/failure'
import { direct } from '../../playback/feed'
import { Playback } from '../../playback/Playback'
import { Store } from '../../playback/store'
import {
  buildTimeline,
  nextChapterStart,
  previousChapterStart,
  restartAfterSeconds,
  resumeTime,
} from '../../playback/timeline'
import { rememberVolume, setGain } from '../../playback/volume'
import { fetchCurrentWork, fetchWork, planOpening } from '../../progress/opening'
import type { Outbox } from '../../progress/outbox'
import { numberPreference } from '../../ui/preference'
import { isSameQueue, longestQueue, QueueKeeper } from './QueueKeeper'
import {
  createQueue,
  insert,
  move,
  neighbour,
  type Queue,
  type Repeat,
  remove,
  shuffle,
  unshuffle,
} from './queue'
import { SleepTimer } from './SleepTimer'
import { decodedWays } from './SoundFeed'
import { gapless, levelling, replayGain, runsInto } from './sound'

export interface Notice extends Failure {
  title: string
}

export interface AudioState {
  queue: Queue
  repeat: Repeat
  chapters: Chapter[]
  /** The first file of the current title, once its details have come. */
  file: MediaFile | undefined
  /** Why the current title, or one that was just passed over, did not play. */
  notice: Notice | undefined
}

export interface TrackOptions {
  /** Plays the tracks in a random order, from a random one. */
  shuffle?: boolean
  /** Takes the first track up where it stopped. */
  resume?: boolean
}

/** On the title's clock, or from the saved place. */
type Start = number | 'resume'

interface Opening {
  start: Start
  editionId?: string
  /** Shown in the player, but silent until the person plays it. */
  cued?: boolean
}

/** A saved place this far from the paused one was reached on another device. */
const movedSeconds = 5

export const bookSkip = { back: 15, forward: 30 }
const bookSpeed = numberPreference('audiobook-speed', 1, { min: 0.5, max: 3 })
const nextRepeat = { off: 'all', all: 'one', one: 'off' } as const
const silent = { queue: createQueue([], 0), chapters: [], file: undefined, notice: undefined }

export function currentWork({ queue }: AudioState): Work | undefined {
  return queue.entries[queue.index]?.work
}

/** Plays a queue of tracks, or one audiobook, and saves the place in each. */
export class AudioPlayer extends Store<AudioState> {
  readonly playback = new Playback(rememberVolume(document.createElement('audio')))
  readonly sleepTimer = new SleepTimer(this.playback)
  readonly #outbox: Outbox
  readonly #keeper = new QueueKeeper()
  /** The next track, fetched ahead so that it starts at once, even on a locked phone. */
  #upcoming: WorkDetail | undefined
  /** How the current title should start, until its details have come. */
  #unopened: Opening | undefined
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
    const skipped = queue.entries.length > longestQueue ? queue.index : 0
    const entries = queue.entries.slice(skipped, skipped + longestQueue)
    this.#begin({ ...queue, entries, index: queue.index - skipped }, { start: options.resume ? 'resume' : 0 })
  }

  /** With nothing but a book or silence in the player, the songs start instead. */
  enqueue(tracks: Work[], where: 'next' | 'last') {
    const { queue } = this.state
    if (queue.entries.length === 0 || this.#isBook()) return this.playTracks(tracks, 0)
    this.#rearrange({ queue: insert(queue, tracks.slice(0, longestQueue - queue.entries.length), where) })
  }

  /** Without `startSeconds`, it resumes. */
  playAudiobook(work: Work, startSeconds?: number, editionId?: string) {
    this.#begin(createQueue([work], 0), { start: startSeconds ?? 'resume', editionId })
  }

  playEntry(index: number) {
    this.#begin({ ...this.state.queue, index }, { start: 0 })
  }

  play() {
    this.update({ notice: undefined })
    const { status, part } = this.playback.state
    if (this.#unopened) void this.#open({ ...this.#unopened, cued: false })
    else if (status === 'ended') this.playEntry(neighbour(this.state.queue, 1, 'all') ?? 0)
    // Another device may have played on since this was cued.
    else if (!part && status === 'paused') void this.#open({ start: 'resume' })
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

  moveEntry(index: number, step: 1 | -1) {
    this.#rearrange({ queue: move(this.state.queue, index, step) })
  }

  /** Takes in new settings for the sound. */
  retune() {
    const { queue, file } = this.state
    const [before, song, after] = [-1, 0, 1].map((step) => queue.entries[queue.index + step]?.work)
    const asAlbum = levelling.get() === 'auto' && (runsInto(before, song) || runsInto(song, after))
    const levelled = file && levelling.get() !== 'off'
    setGain(this.playback.media, levelled ? replayGain(file, asAlbum ? 'album' : 'track') : 1)
    void this.#fetchUpcoming()
  }

  /** Takes up the queue and place that the server has, unless this browser is the one playing. */
  async catchUp() {
    const isIdle = () => this.playback.state.status !== 'playing' && (!this.#unopened || this.#unopened.cued)
    const { queue } = this.state
    const kept = isIdle() && (await this.#keeper.fetch())
    const work = kept && currentWork({ ...this.state, ...kept })
    if (!kept || !isIdle() || queue !== this.state.queue) return
    if (!work) return this.#fallSilent()
    if (!isSameQueue(kept, this.state)) this.update({ ...kept, notice: undefined })
    else if (!(await this.#hasMovedOn(work)) || !isIdle() || queue !== this.state.queue) return
    await this.#open({ start: 'resume', cued: true })
  }

  /** Takes out of a playing queue what the server no longer shows. An idle one is left to `catchUp`. */
  async dropHidden() {
    const { queue } = this.state
    if (this.playback.state.status !== 'playing') return
    this.#keeper.save(this.state)
    const kept = await this.#keeper.fetch()
    if (!kept || queue !== this.state.queue || isSameQueue(kept, this.state)) return
    if (currentWork({ ...this.state, ...kept })?.id === currentWork(this.state)?.id)
      return this.#rearrange(kept)
    this.#fallSilent()
    await this.catchUp()
  }

  setBookSpeed(speed: number) {
    bookSpeed.set(speed)
    this.playback.setSpeed(speed)
  }

  dismissNotice() {
    this.update({ notice: undefined })
  }

  /** Stops, and empties the queue on every device. */
  close() {
    this.#fallSilent()
    this.#keeper.save(this.state)
  }

  /** Stops, and leaves the queue for next time. */
  dispose() {
    this.#fallSilent()
  }

  #fallSilent() {
    this.#unopened = undefined
    this.sleepTimer.off()
    this.playback.stop()
    this.update(silent)
  }

  async #hasMovedOn({ id }: Work): Promise<boolean> {
    if (this.#unopened) return true
    if (this.playback.state.status !== 'paused') return false
    const { progress } = await fetchCurrentWork(this.#outbox, id)
    const here = this.playback.state.time + (this.state.file?.work_start_seconds ?? 0)
    return progress?.finished === false && Math.abs((progress.position_seconds ?? here) - here) > movedSeconds
  }

  #isBook(): boolean {
    return currentWork(this.state)?.type === 'audiobook'
  }

  #rearrange(change: Partial<AudioState>) {
    this.update(change)
    this.#keeper.save(this.state)
    void this.#fetchUpcoming()
  }

  #begin(queue: Queue, opening: Opening) {
    this.#failuresInARow = 0
    this.update({ notice: undefined })
    this.#goTo(queue, opening)
  }

  #advanceTo(index: number) {
    this.#goTo({ ...this.state.queue, index }, { start: 0 })
  }

  #goTo(queue: Queue, opening: Opening) {
    this.update({ queue })
    this.#keeper.save(this.state)
    void this.#open(opening)
  }

  async #open(request: Opening) {
    const { start } = request
    const work = currentWork(this.state)
    if (!work) return
    if (this.#upcoming?.id === work.id && start !== 'resume') return this.#load(this.#upcoming, request)

    this.#unopened = request
    this.playback.stop()
    this.update({ chapters: [], file: undefined })
    try {
      const detail = await (start === 'resume' ? fetchCurrentWork(this.#outbox, work.id) : fetchWork(work.id))
      if (this.#unopened === request) this.#load(detail, request)
    } catch (error) {
      if (this.#unopened !== request || request.cued) return
      const failure = { message: errorMessage(error) }
      // When the server is away the other tracks would fail too, so the queue keeps its place.
      if (hasStatus(error, 404)) this.#passOver(work, failure)
      else this.update({ notice: { ...failure, title: work.title } })
    }
  }

  #load(work: WorkDetail, request: Opening, untried = work.editions) {
    const { start, editionId, cued } = request
    const opening = planOpening(work, { editionId })
    const timeline = buildTimeline(opening)
    // A song kept in two formats plays from the one that this browser knows.
    const others = untried.filter(({ id }) => id !== (editionId ?? opening.files[0]?.edition_id))
    const fallback = work.type === 'track' ? others[0] : undefined
    this.#unopened = undefined
    const [file] = opening.files
    // Songs that are cut from one file join by themselves.
    const joins = this.#nextToJoin() !== undefined && file?.work_start_seconds === null
    this.update({ chapters: timeline.chapters, file })
    this.playback.setSpeed(this.#isBook() ? bookSpeed.get() : 1)
    this.playback.load({
      timeline,
      startAt: start === 'resume' ? resumeTime(timeline, opening.saved) : start,
      cued,
      ways: joins ? [...decodedWays(), direct] : [direct, ...decodedWays()],
      onProgress: (update) => this.#outbox.note(work.id, update),
      onRest: () => this.#outbox.flush(),
      onEnded: () => this.#onEnded(),
      onFailed: (failure) =>
        fallback
          ? this.#load(work, { start, editionId: fallback.id }, others)
          : this.#passOver(work, failure),
    })
    this.retune()
  }

  #onEnded() {
    const { queue, repeat } = this.state
    this.#failuresInARow = 0
    if (this.sleepTimer.endsHere() || this.#isBook()) return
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

  #nextWork(): Work | undefined {
    const { queue, repeat } = this.state
    return repeat === 'one' ? undefined : queue.entries[neighbour(queue, 1, repeat) ?? -1]?.work
  }

  /** The next song, if it should follow this one without a gap. */
  #nextToJoin(): Work | undefined {
    const next = this.#nextWork()
    return gapless.get() === 'on' && runsInto(currentWork(this.state), next) ? next : undefined
  }

  async #fetchUpcoming() {
    const id = this.#nextWork()?.id
    if (id && id !== this.#upcoming?.id) {
      this.playback.follow(undefined)
      // A failure here is met again, and shown, when the track's turn comes.
      const detail = await fetchWork(id).catch(() => undefined)
      if (id === this.#nextWork()?.id) this.#upcoming = detail
    }
    const joined = this.#upcoming?.id === this.#nextToJoin()?.id ? this.#upcoming : undefined
    this.playback.follow(joined && planOpening(joined).files[0])
  }
}
