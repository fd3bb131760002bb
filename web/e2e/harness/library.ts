import { type APIRequestContext, expect, request } from '@playwright/test'
import type { Progress, ProgressUpdate, ScanStatus, Work, WorkDetail, WorkType } from '../../src/api/types'
import type { Alcove } from './server'

/** An invented account for servers that the tests set up. */
export const owner = { name: 'Owner', email: 'owner@example.test', password: 'a long test password' }

export const playable: WorkType[] = ['movie', 'episode', 'video', 'track', 'audiobook', 'book', 'comic']

/** A signed-in client of the API, for arranging a test and checking what the server has kept. */
export class Library {
  readonly api: APIRequestContext
  readonly #basePath: string

  constructor(api: APIRequestContext, basePath = '') {
    this.api = api
    this.#basePath = basePath
  }

  /** Follows the link that a server printed, whether for setup or signing in, and waits for its scan. */
  static async signIn(server: Alcove, basePath = ''): Promise<Library> {
    const library = new Library(await request.newContext({ baseURL: server.url }), basePath)
    const { code, token } = Object.fromEntries(new URL(await server.link()).searchParams)
    if (code) await library.send('POST', 'setup', { code, ...owner })
    else await library.send('POST', 'session/link', { token })
    await library.scanned()
    return library
  }

  async send<Reply>(method: string, path: string, data?: object): Promise<Reply> {
    const response = await this.api.fetch(`${this.#basePath}/api/v1/${path}`, { method, data, maxRetries: 2 })
    const body = await response.text()
    if (!response.ok()) throw new Error(`${method} ${path} answered ${response.status()}: ${body}`)
    return body ? JSON.parse(body) : (undefined as Reply)
  }

  async scanned() {
    const running = async () => (await this.send<ScanStatus>('GET', 'scan')).running
    await expect.poll(running, { timeout: 120_000, intervals: [100] }).toBe(false)
  }

  async works(filter: Record<string, string | WorkType[]> = {}): Promise<Work[]> {
    const query = new URLSearchParams({ limit: '500' })
    for (const [name, value] of Object.entries(filter)) query.set(name, String(value))
    return (await this.send<{ items: Work[] }>('GET', `works?${query}`)).items
  }

  detail(id: string): Promise<WorkDetail> {
    return this.send('GET', `works/${id}`)
  }

  /** The first title of a type, in order of title, that has this title or passes this test. */
  async first(type: WorkType, wanted?: string | ((work: WorkDetail) => unknown)): Promise<WorkDetail> {
    for (const { id, title } of await this.works({ type })) {
      if (typeof wanted === 'string' && title !== wanted) continue
      const work = await this.detail(id)
      if (typeof wanted !== 'function' || wanted(work)) return work
    }
    throw new Error(`The library has no such ${type}: ${wanted ?? 'any'}`)
  }

  progress(id: string): Promise<Progress> {
    return this.send('GET', `works/${id}/progress`)
  }

  setProgress(id: string, update: ProgressUpdate): Promise<Progress> {
    return this.send('PUT', `works/${id}/progress`, update)
  }

  /** Puts back what would change how the next test's pages start. */
  async reset() {
    await this.send('PUT', 'queue', { entries: [], current: 0, repeat: 'off', shuffled: false })
    await this.send('PATCH', 'preferences', {
      hero: { enabled: true, slide_count: 5, watch: true, read: true, listen: true, continued_only: false },
      languages: { audio: '', subtitles: '', hearing_impaired: false },
      auto_skip: { intro: false, recap: false, credits: false, advert: false },
      grids: ['watch', 'read', 'listen'].map((grid) => ({ grid, sort: 'title' })),
    })
    for (const { id, progress } of await this.works({ type: playable })) {
      if (progress) await this.setProgress(id, { finished: false })
    }
  }
}
