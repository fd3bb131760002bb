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
const formats =
  /\.(mp3|flac|m4a|m4b|ogg|opus|wav|aiff?|wma|ape|wv|aac|mp4|mkv|webm|avi|mov|wmv|ts|mpg|epub|mobi|azw3|fb2|cbz|cbr|cb7|pdf)$/i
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

async function expectToPlay(page: Page, library: Library, { work, file }: Found) {
  // A saved place picks this file from among the title's parts and editions.
  await library.setProgress(work.id, { position_seconds: file.start_seconds + 0.01, file_id: file.id })
  await page.goto(`/titles/${work.type === 'track' ? work.parent_id : work.id}`)
  const asked = page.waitForRequest((request) => request.url().includes(`stream/files/${file.id}`))
  // Some samples last under a second, so playing is recorded as it happens.
  const played = await page.evaluateHandle(() => {
    const heard = { any: false }
    const record = ({ target }: Event) => {
      const { played } = target as HTMLMediaElement
      heard.any ||= played.length > 0 && played.end(0) > played.start(0)
    }
    document.addEventListener('timeupdate', record, true)
    return heard
  })
  await page
    .getByRole('main')
    .getByRole('button', { name: /^(Resume|Continue)/ })
    .click()
  await asked
  await expect.poll(() => played.evaluate(({ any }) => any)).toBe(true)
  await expect(page.getByRole('alert')).toBeHidden()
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

// One page serves for a whole folder, since a new one costs more than a sample does.
const whole = samples.filter(({ whole }) => whole !== false).map(({ path }) => path)
for (const top of new Set(whole.map((path) => path.split('/')[0]))) {
  test(`every whole sample in ${top} plays or opens`, { tag: '@sweep' }, async ({ page, library }) => {
    test.slow()
    for (const path of whole.filter((path) => path.startsWith(`${top}/`))) {
      await test.step(path, async () => {
        const found = await find(library, path)
        if (!found) throw new Error('It is not in the library.')
        if (['book', 'comic'].includes(found.work.type)) await expectToOpen(page, found)
        else await expectToPlay(page, library, found)
        await page.goto('/healthz')
        await library.reset()
      })
    }
  })
}
