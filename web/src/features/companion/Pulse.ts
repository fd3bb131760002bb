import { api, unwrap } from '../../api/client'
import { hasStatus } from '../../api/errors'
import { type Command, deviceId, type Heartbeat } from './onAir'

const restMs = { followed: 1500, outOfSight: 4000, playing: 10_000, otherwise: 20_000 }
/** Changes that come together are told together. */
const settleMs = 150
/** A position this far from where playing would have led was reached by a seek. */
const jumpSeconds = 2
const timeoutMs = 10_000
const idle: Heartbeat = { state: 'idle' }

const ownPath = () => ({ params: { path: { id: deviceId() } } })

/** Tells the server what this tab is doing, one heartbeat at a time, and passes on the commands that come back. */
export class Pulse {
  readonly #report: () => Heartbeat
  readonly #obey: (command: Command) => void
  #seen = idle
  #timer: ReturnType<typeof setTimeout> | undefined
  #dueAt = Number.POSITIVE_INFINITY
  #sending = Promise.resolve()
  #listed = false
  #stopped = false
  /** The server does not show this title to other devices. */
  #refused: string | undefined

  constructor(report: () => Heartbeat, obey: (command: Command) => void) {
    this.#report = report
    this.#obey = obey
  }

  /** Beats soon if anything has happened but time passing. */
  look() {
    const { position_seconds: before = 0, ...was } = this.#seen
    this.#seen = this.#report()
    const { position_seconds: now = 0, ...is } = this.#seen
    if (Math.abs(now - before) > jumpSeconds || JSON.stringify(was) !== JSON.stringify(is))
      this.within(settleMs)
  }

  within(ms: number) {
    if (this.#stopped || Date.now() + ms >= this.#dueAt) return
    clearTimeout(this.#timer)
    this.#dueAt = Date.now() + ms
    this.#timer = setTimeout(() => {
      this.#dueAt = Number.POSITIVE_INFINITY
      this.#sending = this.#sending.then(() => this.#beat())
    }, ms)
  }

  leave() {
    if (this.#listed)
      api.DELETE('/api/v1/players/{id}', { ...ownPath(), keepalive: true }).catch(() => undefined)
    this.#listed = false
  }

  stop() {
    this.#stopped = true
    clearTimeout(this.#timer)
  }

  async #beat() {
    const report = this.#report()
    const body = report.work_id === this.#refused ? idle : report
    // Out of sight and with nothing open, a tab is nowhere to send a film to.
    if (this.#stopped || (body.state === 'idle' && document.hidden)) return this.leave()
    try {
      const signal = AbortSignal.timeout(timeoutMs)
      const { followed, commands } = await unwrap(
        api.PUT('/api/v1/players/{id}', { ...ownPath(), body, signal }),
      )
      this.#listed = true
      for (const command of commands) this.#obey(command)
      // The soonest of these holds. A tab out of sight has no event stream to call it.
      this.within(body.state === 'playing' ? restMs.playing : restMs.otherwise)
      if (document.hidden) this.within(restMs.outOfSight)
      if (followed && body.state !== 'idle') this.within(restMs.followed)
    } catch (error) {
      const refused = hasStatus(error, 404) && body.work_id
      if (refused) this.#refused = refused
      this.within(refused ? settleMs : restMs.playing)
    }
  }
}
