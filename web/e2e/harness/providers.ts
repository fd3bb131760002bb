// A stand-in for Open Library and LRCLIB on loopback. Every book, name and lyric in it is invented.
import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Schemas } from '../../src/api/types'
import type { Library } from './library'

export interface InventedBook {
  /** The owned title whose search finds it. */
  foundBy: string
  title: string
  author: string
  year: number
  description: string
}

/** The smallest picture there is: a GIF of one pixel. */
const cover = Buffer.from('R0lGODlhAQABAIAAAB86PAAAACwAAAAAAQABAAACAkQBADs=', 'base64')

export const inventedLyrics = ['An invented first version', 'An invented second version']

export class FakeProviders {
  /** The address of each request that has come. */
  readonly asked: string[] = []
  readonly #books: InventedBook[]
  readonly #server: Server

  constructor(books: InventedBook[]) {
    this.#books = books
    this.#server = createServer((request, response) => {
      this.asked.push(request.url ?? '')
      const reply = this.#answer(new URL(request.url ?? '', 'http://127.0.0.1'))
      if (!reply) response.writeHead(404).end()
      else if (Buffer.isBuffer(reply)) response.writeHead(200, { 'Content-Type': 'image/gif' }).end(reply)
      else response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(reply))
    })
  }

  /** Points the two providers here and switches off every other, so that lookups cannot leave loopback. */
  async standInFor(library: Library) {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    const url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
    const { providers } = await library.send<Schemas['Lookups']>('GET', 'lookups')
    for (const { id, has_files } of providers) {
      const faked = { enabled: true, base_url: url, files_url: has_files ? url : undefined }
      const isFaked = id === 'open_library' || id === 'lrclib'
      await library.send('PATCH', `providers/${id}`, isFaked ? faked : { enabled: false })
    }
  }

  close() {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  #answer({ pathname, searchParams }: URL): object | undefined {
    const docs = this.#books.map((book, i) => ({
      ...book,
      key: `/works/OL${i + 1}W`,
      author_name: [book.author],
      first_publish_year: book.year,
      cover_i: i + 1,
    }))
    if (pathname === '/search.json') {
      const title = searchParams.get('title')?.toLowerCase()
      const wanted = searchParams.get('q')
      return {
        docs: docs.filter(({ key, foundBy }) => wanted === `key:${key}` || foundBy.toLowerCase() === title),
      }
    }
    if (pathname === '/search') {
      const song = { trackName: searchParams.get('track_name'), artistName: searchParams.get('artist_name') }
      return inventedLyrics.map((plainLyrics, i) => ({ ...song, id: i + 1, duration: 1, plainLyrics }))
    }
    return pathname.startsWith('/b/id/') ? cover : docs.find(({ key }) => pathname === `${key}.json`)
  }
}
