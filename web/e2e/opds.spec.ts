// Both catalogues, as read by r2-opds-js: the parser in Thorium and other Readium apps.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { test as base } from '@playwright/test'
import type { OPDSFeed } from 'r2-opds-js/dist/es8-es2017/src/opds/opds2/opds2'
import type { OPDSLink } from 'r2-opds-js/dist/es8-es2017/src/opds/opds2/opds2-link'
import { Alcove, expect } from './harness'
import { epub } from './players/books'
import { write } from './players/shelf'
import { zip } from './players/zip'

// Its helpers are loaded from where it finds them itself, so that they are the versions that it was built for.
const parts = 'r2-opds-js/dist/es8-es2017/src/opds'
const load = createRequire(createRequire(import.meta.url).resolve(`${parts}/converter`))
const { DOMParser } = load('@xmldom/xmldom')
const { XML } = load('r2-utils-js/dist/es8-es2017/src/_utils/xml-js-mapper')
const { TaJsonDeserialize } = load('r2-lcp-js/dist/es8-es2017/src/serializable')
load('./init-globals').initGlobalConverters_OPDS()
load('./init-globals').initGlobalConverters_GENERIC()

function parseXml(text: string) {
  const errorHandler = (_level: string, message: string) => {
    throw new Error(message)
  }
  return new DOMParser({ errorHandler }).parseFromString(text)
}

const parseAtom = (text: string): OPDSFeed =>
  load('./converter').convertOpds1ToOpds2(XML.deserialize(parseXml(text), load('./opds1/opds').OPDS))
const parseJson = (text: string): OPDSFeed =>
  TaJsonDeserialize(JSON.parse(text), load('./opds2/opds2').OPDSFeed)

// An invented library, with more books than one page holds.
const awkward = 'Eels & <Elvers> "潮"'
const books = [awkward, ...Array.from({ length: 52 }, (_, i) => `Tide ${i + 10}`)]
const issues = ['Flood', 'Ebb']
const dot = Buffer.from('R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=', 'base64')

function writeLibrary(folder: string) {
  for (const [i, title] of books.entries()) {
    const escaped = title.replace('&', '&amp;').replace('<', '&lt;')
    write(join(folder, 'Books', `${i}.epub`), epub(escaped, [{ title: 'One', body: '<p>Words.</p>' }]))
  }
  for (const [i, title] of issues.entries()) {
    const info = `<ComicInfo><Title>${title}</Title><Series>Tern Patrol</Series><Number>${i + 1}</Number>
      <Writer>Bo Finch</Writer><Summary>Out to sea.</Summary><Genre>Adventure</Genre>
      <Publisher>Saltings</Publisher><LanguageISO>en</LanguageISO></ComicInfo>`
    write(join(folder, 'Comics', `${title}.cbz`), zip({ 'ComicInfo.xml': info, '1.gif': dot, '2.gif': dot }))
  }
}

type Get = (address: string) => Promise<Response>

const test = base.extend<object, { server: Alcove; get: Get }>({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await Alcove.create()
      try {
        writeLibrary(join(server.home, 'Media'))
        await server.run('scan', join(server.home, 'Media'))
        await server.start('serve')
        await use(server)
      } finally {
        await server.dispose()
      }
    },
    { scope: 'worker' },
  ],
  get: [
    async ({ server }, use) => {
      const made = JSON.parse(await server.run('admin', 'app-password', 'create', '--label', 'Reader'))
      const headers = { Authorization: `Basic ${btoa(`${made.user}:${made.password}`)}` }
      await use(async (address) => {
        expect(new URL(address).origin).toBe(server.url)
        const reply = await fetch(address, { headers })
        expect(reply.status, address).toBe(200)
        return reply
      })
    },
    { scope: 'worker' },
  ],
})

const linkOf = (links: OPDSLink[], rel: string) => links.find((link) => link.HasRel(rel)) as OPDSLink

/** Parses each feed that can be reached. The pages of one are gathered under its title. */
async function crawl(get: Get, root: string, type: string, parse: (text: string) => OPDSFeed) {
  const feeds = new Map<string, OPDSFeed[]>()
  const waiting = new Set([root])
  for (const address of waiting) {
    const reply = await get(address)
    expect(reply.headers.get('Content-Type')).toContain(type)
    const feed = parse(await reply.text())
    expect(linkOf(feed.Links, 'self').Href).toBe(address)
    expect(feed.Metadata.Modified.getTime()).toBeGreaterThan(0)
    feeds.set(feed.Metadata.Title, [...(feeds.get(feed.Metadata.Title) ?? []), feed])
    for (const link of [...feed.Links, ...(feed.Navigation ?? [])]) {
      if (!link.HasRel('search')) waiting.add(link.Href)
    }
  }
  return feeds
}

const titlesIn = (pages: OPDSFeed[]) =>
  pages.flatMap((page) => page.Publications ?? []).map(({ Metadata }) => Metadata.Title)

const versions = [
  { name: '1.2', path: '/opds', type: 'application/atom+xml', parse: parseAtom },
  { name: '2.0', path: '/opds/v2', type: 'application/opds+json', parse: parseJson },
]

for (const { name, path, type, parse } of versions) {
  test(`every OPDS ${name} feed is parsed, and leads where it says`, async ({ server, get }) => {
    const feeds = await crawl(get, server.url + path, type, parse)
    const pages = (title: string) => feeds.get(title) ?? []
    const signposts = (title: string) => pages(title).flatMap((page) => page.Navigation.map((to) => to.Title))
    const ways = ['Recently added', 'All titles', 'Series', 'Authors']
    const start = ['Continue reading', 'My list', ...ways, 'Books', 'Comics']
    const narrowed = ['Books', 'Comics'].flatMap((library) => ways.map((way) => `${library}: ${way}`))
    expect([...feeds.keys()].sort()).toEqual(
      ['Alcove', ...start, ...narrowed, 'Tern Patrol', 'Bo Finch', 'Invented Author'].sort(),
    )
    expect(signposts('Alcove')).toEqual(start)
    expect(signposts('Authors')).toEqual(['Bo Finch', 'Invented Author'])
    expect(pages('Series')[0].Navigation[0].Properties.NumberOfItems).toBe(2)
    expect(pages('Books: All titles')).toHaveLength(2)
    expect(titlesIn(pages('Books: All titles'))).toEqual(books)
    expect(titlesIn(pages('Recently added')).sort()).toEqual([...books, ...issues].sort())
    expect(titlesIn(pages('Tern Patrol'))).toEqual(issues)
    expect(titlesIn(pages('Continue reading'))).toEqual([])

    const ebb = pages('Tern Patrol')[0].Publications[1]
    expect(ebb.Metadata).toMatchObject({
      Identifier: expect.stringMatching(/^urn:uuid:/),
      Author: [{ Name: 'Bo Finch' }],
      Publisher: [{ Name: 'Saltings' }],
      Subject: [{ Name: 'Adventure' }],
      Language: ['en'],
      Description: expect.stringContaining('Out to sea.'),
      BelongsTo: { Series: [{ Name: 'Tern Patrol', Position: 2 }] },
    })
    const download = linkOf(ebb.Links, 'http://opds-spec.org/acquisition')
    expect(download.TypeLink).toBe('application/vnd.comicbook+zip')
    expect(ebb.Images).toHaveLength(2)
    for (const { Href, TypeLink } of [download, ...ebb.Images]) {
      const reply = await get(Href)
      expect([reply.headers.get('Content-Type'), (await reply.blob()).size > 0]).toEqual([TypeLink, true])
    }

    const search = linkOf(pages('Alcove')[0].Links, 'search')
    const template = search.Templated
      ? search.Href.replace('{?query}', '?query={searchTerms}')
      : parseXml(await (await get(search.Href)).text())
          .getElementsByTagName('Url')[0]
          .getAttribute('template')
    const found = await get(template.replace('{searchTerms}', encodeURIComponent('eels 潮')))
    expect(titlesIn([parse(await found.text())])).toEqual([awkward])
  })
}

test('an app that has not signed in is told how to', async ({ server }) => {
  const reply = await fetch(`${server.url}/opds/v2`)
  const { OPDSAuthenticationDoc } = load('./opds2/opds2-authentication-doc')
  expect(reply.status).toBe(401)
  expect(TaJsonDeserialize(await reply.json(), OPDSAuthenticationDoc)).toMatchObject({
    Title: 'Alcove',
    Authentication: [{ Type: 'http://opds-spec.org/auth/basic', Labels: { Password: 'App password' } }],
  })
})
