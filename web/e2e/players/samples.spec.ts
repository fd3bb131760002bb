// Real files from other projects, which live beside the checkout and never in it.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import type { Page } from '@playwright/test'
import type { MediaFile, WorkDetail } from '../../src/api/types'
import { expect, type Library, testServing } from '../harness'
import { playable } from '../harness/library'
import { bookFrame, pagesOnScreen, scrub, slider, sliderValue, textOnScreen } from './screen'

const folder = resolve(import.meta.dirname, '../../../../shared/samples')
const listing = join(folder, 'expected.jsonl')
const formats = /\.(mp3|flac|m4a|m4b|ogg|opus|wav|mp4|mkv|webm|epub|mobi|azw3|fb2|cbz|cbr|cb7|pdf)$/i
const lines = existsSync(listing) ? readFileSync(listing, 'utf8').trim().split('\n') : []
const samples = lines
  .map((line): { path: string; kind: string; whole?: boolean; expect: { encrypted?: boolean } } =>
    JSON.parse(line),
  )
  .filter(
    ({ path, kind, expect }) =>
      formats.test(path) && !['photos', 'documents'].includes(kind) && !expect.encrypted,
  )

/** Its archive holds none of the chapters that its package lists, so it can only open to say that. */
const hollowBook = 'epub-epee-et-mort.epub'

const test = testServing((server) => server.start('serve', folder))
test.use({ screenshot: 'off' })
test.skip(samples.length === 0, `There are no samples in ${folder}.`)

interface Found {
  work: WorkDetail
  file: MediaFile
}

let catalogue: Promise<Found[]> | undefined

async function listFiles(library: Library): Promise<Found[]> {
  const works = await Promise.all(
    (await library.works({ type: playable })).map(({ id }) => library.detail(id)),
  )
  return works.flatMap((work) => work.files.map((file) => ({ work, file })))
}

async function find(library: Library, path: string): Promise<Found | undefined> {
  const { size } = statSync(join(folder, path))
  catalogue ??= listFiles(library)
  return (await catalogue).find(({ file }) => file.name === basename(path) && file.size_bytes === size)
}

/** Asks a bare media element, so that the answer owes nothing to Alcove's players. */
function canDecode(page: Page, tag: 'audio' | 'video', { id }: MediaFile): Promise<boolean> {
  return page.evaluate(
    ([tag, id]) =>
      new Promise<boolean>((answer) => {
        const media = Object.assign(document.createElement(tag), { muted: true, src: `/stream/files/${id}` })
        media.ontimeupdate = () => {
          if (media.currentTime === 0) return
          media.pause()
          answer(!(media instanceof HTMLVideoElement) || media.videoWidth > 0)
        }
        media.play().catch(() => answer(false))
        media.onerror = () => answer(false)
      }),
    [tag, id] as const,
  )
}

async function expectToPlay(page: Page, library: Library, { work, file }: Found) {
  const tag = work.type === 'track' || work.type === 'audiobook' ? 'audio' : 'video'
  // A saved place picks this file from among the title's parts and editions.
  await library.setProgress(work.id, { position_seconds: file.start_seconds + 0.01, file_id: file.id })
  await page.goto(`/titles/${work.type === 'track' ? work.parent_id : work.id}`)
  const decodable = await canDecode(page, tag, file)
  // Some samples last under a second, so playing is recorded as it happens.
  const played = await page.evaluateHandle(() => {
    const sources = new Set<string>()
    const record = ({ target }: Event) => {
      const { played, currentSrc } = target as HTMLMediaElement
      if (played.length > 0 && played.end(0) > played.start(0)) sources.add(currentSrc)
    }
    document.addEventListener('timeupdate', record, true)
    return sources
  })
  await page
    .getByRole('main')
    .getByRole('button', { name: /^(Resume|Continue)/ })
    .click()
  const heard = () => played.evaluate((sources) => [...sources].join())
  if (decodable) return expect.poll(heard).toContain(file.id)

  test.info().annotations.push({ type: 'undecodable', description: file.name })
  const anotherFormat = async () => {
    const sources = await heard()
    return work.files.some(({ id }) => sources.includes(id))
  }
  const refusal = page.getByRole('alert').filter({ hasText: 'This browser cannot play' })
  await expect.poll(async () => (await refusal.isVisible()) || anotherFormat()).toBe(true)
}

async function expectToOpen(page: Page, { work, file }: Found) {
  await page.goto(`/open/${work.id}?edition=${file.edition_id}`)
  if (file.pages) return expect.poll(() => pagesOnScreen(page)).toEqual([1])
  if (file.name === hollowBook) return expect(await textOnScreen(page)).toContain('missing or damaged')
  await bookFrame(page)
  const start = await sliderValue(slider(page))
  await scrub(slider(page), 0.5)
  if (start < 40) await expect.poll(() => sliderValue(slider(page))).toBeGreaterThan(40)
  const [text, frame] = [await textOnScreen(page), await bookFrame(page)]
  expect(text).not.toContain('missing or damaged')
  if (!text) await expect(frame.locator('img, svg').first()).toBeVisible()
}

test('every sample of a format that Alcove reads appears', async ({ library }) => {
  const missing = []
  for (const { path } of samples) if (!(await find(library, path))) missing.push(path)
  expect(missing).toEqual([])
})

for (const { path } of samples.filter(({ whole }) => whole !== false)) {
  test(`${path} plays or opens`, async ({ page, library }) => {
    const found = await find(library, path)
    if (!found) throw new Error('It is not in the library.')
    if (['book', 'comic'].includes(found.work.type)) await expectToOpen(page, found)
    else await expectToPlay(page, library, found)
  })
}
