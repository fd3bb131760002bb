import type { MediaFile, ProgressUpdate } from '../api/types'
import { Sitting } from '../progress/sitting'
import { damaged, type Failure, offline, probe, undecodable } from './failure'
import type { Feed, Way } from './feed'
import { Store } from './store'
import { type Part, partAt, progressAt, type Timeline } from './timeline'

export interface Programme {
  timeline: Timeline
  startAt: number
  /** Tried in turn for each file, until one plays. */
  ways: Way[]
  /** Shows the place, and fetches nothing until the person plays or seeks. */
  cued?: boolean
  /** Told each new position, but none before `startAt` has been reached. */
  onProgress?: (update: ProgressUpdate) => void
  /** Told when playing comes to rest, which is the moment to save. */
  onRest?: () => void
  /** It may load the next programme at once; one that follows in the same feed then has no gap. */
  onEnded?: () => void
  onFailed?: (failure: Failure) => void
}

export interface PlaybackState {
  /** "playing" is what the person wants; `waiting` says that the sound has yet to follow. */
  status: 'playing' | 'paused' | 'ended' | 'failed'
  waiting: boolean
  reconnecting: boolean
  /** These three are on the title's clock. */
  time: number
  duration: number
  buffered: number
  /** The part whose file is in the element. */
  part: Part | undefined
  failure: Failure | undefined
}

const idle: PlaybackState = {
  status: 'paused',
  waiting: false,
  reconnecting: false,
  time: 0,
  duration: 0,
  buffered: 0,
  part: undefined,
  failure: undefined,
}
const reconnectEveryMs = 2000
/** A seek shorter than this is skipped when a new programme starts where the last one ended. */
const seamlessSeconds = 0.3
/** A busy page may notice a join this late, and must not then go back over what has been heard. */
const lateSeconds = 3

/** Plays a timeline through one audio or video element, hiding the joins between its files. */
export class Playback<Media extends HTMLMediaElement = HTMLMediaElement> extends Store<PlaybackState> {
  readonly media: Media
  #programme: Programme | undefined
  #feed: Feed | undefined
  #follower: MediaFile | undefined
  /** Which of the programme's ways is in use, and the server's reason against an earlier one. */
  #way = 0
  #refusal: Failure | undefined
  #sitting = new Sitting()
  /** Where to go once the file has loaded. Until then the element's own time means nothing. */
  #pendingSeek: number | undefined
  #reopenedAt: number | undefined
  /** Changes whenever a part is opened or closed, so that a late answer about the last is ignored. */
  #turn = 0
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(media: Media) {
    super(idle)
    this.media = media
    media.preload = 'auto'
    media.addEventListener('loadedmetadata', () => this.#onLoaded())
    media.addEventListener('timeupdate', () => this.#onTime())
    media.addEventListener('progress', () => this.update({ buffered: this.#bufferedUntil() }))
    media.addEventListener('ended', () => media.ended && this.#onPartEnded())
    media.addEventListener('error', () => this.#onError())
    media.addEventListener('waiting', () => this.update({ waiting: true }))
    for (const ready of ['canplay', 'playing']) {
      media.addEventListener(ready, () => this.update({ waiting: false, reconnecting: false }))
    }
    // Headphones, picture in picture and phone calls drive the element directly.
    media.addEventListener('play', () => !media.paused && this.state.status !== 'playing' && this.play())
    media.addEventListener('pause', () => media.paused && !media.ended && !media.error && this.pause())
  }

  load(programme: Programme) {
    const { timeline, startAt, cued } = programme
    const { part, status } = this.state
    if (cued) this.#release()
    this.#programme = programme
    this.#follower = undefined
    this.#sitting = new Sitting()
    this.#forgetFailures()
    this.update({ ...idle, part: cued ? undefined : part, time: startAt, duration: timeline.duration })
    if (cued) return
    this.update({ status: 'playing' })
    this.#open(partAt(timeline, startAt), startAt, status === 'ended' ? lateSeconds : 0)
    this.#feed?.follow?.(undefined)
  }

  /** Names the file that will be loaded next, for a feed that can join it on. */
  follow(file: MediaFile | undefined) {
    this.#follower = file
    this.#feed?.follow?.(file)
  }

  /** Opens the file again at the same place, because something else is wanted of it. */
  reopen() {
    const { part, time } = this.state
    if (!part) return
    this.#forgetFailures()
    this.#openAfresh(part, time)
  }

  /** Lets go of the file, so that the browser stops fetching it. */
  stop() {
    this.#programme?.onRest?.()
    this.#programme = undefined
    this.#release()
    this.update(idle)
  }

  play() {
    if (!this.#programme) return
    const { status, time } = this.state
    const at = status === 'ended' ? 0 : time
    this.update({ status: 'playing', failure: undefined, time: at })
    if (status === 'ended') this.#sitting = new Sitting()
    if (status === 'ended' || !this.#feed) this.#open(partAt(this.#programme.timeline, at), at)
    else this.#start()
  }

  pause() {
    if (this.state.status !== 'playing') return
    this.update({ status: 'paused' })
    this.media.pause()
    this.#onTime()
    this.#programme?.onRest?.()
  }

  toggle() {
    if (this.state.status === 'playing') this.pause()
    else this.play()
  }

  seek(target: number) {
    if (!this.#programme) return
    const { duration, status } = this.state
    if (duration > 0 && target >= duration) return this.finish()
    const time = Math.max(0, target)
    const stopped = status === 'ended' || status === 'failed'
    this.update({ time, status: stopped ? 'playing' : status, failure: undefined })
    this.#report()
    this.#open(partAt(this.#programme.timeline, time), time)
  }

  skip(seconds: number) {
    this.seek(this.state.time + seconds)
  }

  /** Goes to the end, as if it had been played. */
  finish() {
    const programme = this.#programme
    if (!programme || this.state.status === 'ended') return
    const time = this.state.duration || this.state.time
    this.update({ status: 'ended', waiting: false, time })
    programme.onProgress?.({
      ...progressAt(programme.timeline, time, time),
      sitting: this.#sitting.report,
      finished: true,
    })
    programme.onRest?.()
    const turn = this.#nextTurn()
    programme.onEnded?.()
    if (turn === this.#turn) this.media.pause()
  }

  setSpeed(speed: number) {
    // Loading a file resets the speed to the default one.
    this.media.defaultPlaybackRate = speed
    this.media.playbackRate = speed
  }

  #nextTurn(): number {
    clearTimeout(this.#timer)
    return ++this.#turn
  }

  #forgetFailures() {
    this.#way = 0
    this.#refusal = undefined
    this.#reopenedAt = undefined
  }

  #closeFeed() {
    this.#feed?.close()
    this.#feed = undefined
    this.media.removeAttribute('src')
    this.media.load()
  }

  #release() {
    this.#nextTurn()
    this.update({ part: undefined })
    this.#closeFeed()
  }

  #openAfresh(part: Part, time: number) {
    this.#closeFeed()
    this.#open(part, time)
  }

  #open(part: Part | undefined, time: number, mayBeLateBy = 0) {
    const { media } = this
    this.#nextTurn()
    const way = this.#programme?.ways[this.#way]
    if (!part || !way) return this.#fail({ message: 'This title has no file to play.' })
    const fileTime = part.from + time - part.start
    if (!this.#feed?.takeUp(part.file) || media.error) {
      this.#closeFeed()
      this.#pendingSeek = fileTime
      this.#feed = way({
        media,
        file: part.file,
        from: fileTime,
        onError: (refusal) => this.#onError(refusal),
      })
      this.#feed.follow?.(this.#follower)
    }
    this.update({ part })
    const target = this.#feed.origin + fileTime
    if (this.#pendingSeek === undefined) {
      this.#measure()
      const ahead = media.currentTime - target
      const isThere = mayBeLateBy > 0 && ahead > -seamlessSeconds && ahead < mayBeLateBy
      if (!isThere) media.currentTime = target
    } else {
      this.#pendingSeek = target
      this.update({ waiting: true })
    }
    if (this.state.status === 'playing') this.#start()
  }

  #start() {
    this.media.play().catch((error: unknown) => {
      // The browser wants a tap first. Any other reason also arrives as an event.
      if (error instanceof DOMException && error.name === 'NotAllowedError') this.pause()
    })
  }

  #onLoaded() {
    const { media } = this
    const file = this.state.part?.file
    if (!file) return
    // Given a picture that it cannot decode, a browser plays the sound alone and reports no error.
    const blind = media instanceof HTMLVideoElement && media.videoWidth === 0
    if (blind && file.streams.some(({ kind }) => kind === 'video')) return this.#tryNextWay(undecodable(file))
    if (this.#pendingSeek) media.currentTime = this.#pendingSeek
    this.#pendingSeek = undefined
    this.#measure()
    // A feed that finds its source late undoes the first request to play.
    if (this.state.status === 'playing') this.#start()
  }

  /** The browser knows best how long the last file is: a header can be wrong or absent. */
  #measure() {
    const { part } = this.state
    if (
      !this.#feed?.isDirect ||
      !part ||
      part !== this.#programme?.timeline.parts.at(-1) ||
      part.to !== undefined
    )
      return
    const length = this.media.duration
    if (Number.isFinite(length)) this.update({ duration: part.start + length - part.from })
  }

  #onTime() {
    const { media } = this
    const { part } = this.state
    if (!part || this.#pendingSeek !== undefined || media.seeking || this.state.status === 'ended') return
    const origin = this.#feed?.origin ?? 0
    const end = part.to === undefined ? this.#feed?.joinsAt : origin + part.to
    if (end !== undefined) {
      const left = (end - media.currentTime) / media.playbackRate
      if (left <= 0) return this.#onPartEnded()
      // Time events come only four times a second, which would let the next title be heard.
      clearTimeout(this.#timer)
      if (left < 1 && !media.paused) this.#timer = setTimeout(() => this.#onTime(), left * 1000)
    }
    const time = part.start + Math.max(0, media.currentTime - origin - part.from)
    const step = time - this.state.time
    if (Math.abs(step) < 0.01) return
    // A seek of ours has set the time already, and one from outside the page is too long a step.
    if (step > 0 && step < lateSeconds * media.playbackRate) this.#sitting.add(step / media.playbackRate)
    this.update({ time, buffered: this.#bufferedUntil() })
    this.#report()
  }

  #report() {
    const { time, duration } = this.state
    this.#programme?.onProgress?.({
      ...progressAt(this.#programme.timeline, time, duration),
      sitting: this.#sitting.report,
    })
  }

  #onPartEnded() {
    if (!this.state.part || !this.#programme) return
    const { parts } = this.#programme.timeline
    const next = parts[parts.indexOf(this.state.part) + 1]
    if (!next) return this.finish()
    this.update({ time: next.start })
    this.#open(next, next.start)
  }

  #bufferedUntil(): number {
    const { buffered, currentTime } = this.media
    for (let i = 0; this.state.part && i < buffered.length; i++) {
      if (buffered.start(i) <= currentTime && currentTime <= buffered.end(i)) {
        return this.state.part.start + buffered.end(i) - (this.#feed?.origin ?? 0) - this.state.part.from
      }
    }
    return 0
  }

  async #onError(refusal?: Failure) {
    const { part } = this.state
    if (!part) return
    const turn = this.#nextTurn()
    const answer = await probe(part.file)
    if (turn !== this.#turn) return
    if (answer === 'unreachable') {
      this.update({ waiting: true, reconnecting: true })
      this.#timer = setTimeout(() => this.#onError(), reconnectEveryMs)
      return
    }
    if (answer !== 'served') return this.#fail(part.file.offline ? offline(part.file) : answer)
    if (refusal) {
      this.#refusal = { ...refusal, download: part.file }
      return this.#tryNextWay(this.#refusal)
    }

    // A file that had been playing gets one more try at each spot: the connection may have dropped.
    const { time, reconnecting } = this.state
    const hadLoaded = this.#pendingSeek === undefined
    const triedHere = this.#reopenedAt !== undefined && Math.abs(time - this.#reopenedAt) < 2
    if (!reconnecting && !hadLoaded) return this.#tryNextWay(this.#refusal ?? undecodable(part.file))
    if (!reconnecting && triedHere) return this.#tryNextWay(damaged(part.file))
    this.#reopenedAt = time
    this.update({ reconnecting: false })
    this.#openAfresh(part, time)
  }

  #tryNextWay(failure: Failure) {
    const { part, time } = this.state
    if (!part || !this.#programme?.ways[++this.#way]) return this.#fail(failure)
    this.#reopenedAt = undefined
    this.#openAfresh(part, time)
  }

  #fail(failure: Failure) {
    this.#forgetFailures()
    this.#release()
    this.update({ status: 'failed', waiting: false, reconnecting: false, failure })
    this.#programme?.onRest?.()
    this.#programme?.onFailed?.(failure)
  }
}
