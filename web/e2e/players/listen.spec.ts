import type { Page } from '@playwright/test'
import { expect, expectAccessible, type Library, phone } from '../harness'
import { expectPlaying, isPaused, scrub, slider, sliderValue, timeOf } from './screen'
import { test } from './shelf'

const bar = (page: Page) => page.getByRole('region', { name: 'Player' })
const nowPlaying = (page: Page, title: string) =>
  bar(page).getByRole('button', { name: `Now playing: ${title}` })

async function play(page: Page, library: Library, type: 'album' | 'audiobook', title: string) {
  const work = await library.first(type, title)
  await page.goto(`/titles/${work.id}`)
  await page
    .getByRole('main')
    .getByRole('button', { name: /^(Play|Listen|Resume|Continue.*)$/ })
    .click()
  await expectPlaying(page.locator('audio'))
  return work
}

test('music goes on across pages, and gives way to a film', async ({ page, library }) => {
  await play(page, library, 'album', 'Sine Waves')
  const audio = page.locator('audio')
  expect(await page.evaluate(() => navigator.mediaSession.metadata?.title)).toBe('Low')
  const before = await timeOf(audio)

  await page.getByRole('link', { name: 'Watch', exact: true }).click()
  await page.getByRole('link', { name: /^Test Signal/ }).click()
  await expectPlaying(audio)
  expect(await timeOf(audio)).toBeGreaterThan(before)
  await expectAccessible(page)

  await page.getByRole('main').getByRole('button', { name: 'Play', exact: true }).click()
  await expectPlaying(page.locator('video'))
  expect(await isPaused(audio)).toBe(true)
  expect(await page.evaluate(() => navigator.mediaSession.metadata?.title)).toBe('Test Signal')
  await page.goBack()
  await bar(page).getByRole('button', { name: 'Play', exact: true }).click()
  await expectPlaying(audio)
})

test('the queue passes over a track that cannot be decoded, and says so', async ({ page, library }) => {
  await play(page, library, 'album', 'Sine Waves')
  await bar(page).getByRole('button', { name: 'Next song' }).click()
  await expect(nowPlaying(page, 'Middle')).toBeVisible()
  await scrub(slider(page), 0.97)
  await expect(nowPlaying(page, 'High')).toBeVisible()
  await expect(bar(page).getByRole('alert')).toContainText(/“Lossless” did not play.*Apple Lossless/)
  await expectPlaying(page.locator('audio'))
  expect((await library.first('track', 'Middle')).progress?.finished).toBe(true)
})

test('a song kept in two formats plays from the one that the browser knows', async ({ page, library }) => {
  const song = await library.first('track', 'Twice')
  expect(song.files.map(({ container }) => container)).toEqual(['aiff', 'mp3'])
  await play(page, library, 'album', 'Two Formats')
  await expect(page.locator('audio')).toHaveAttribute('src', new RegExp(song.files[1].id))
  await expect(bar(page).getByRole('alert')).toBeHidden()
})

test('songs cut from one file each have their own clock, and join without a break', async ({
  page,
  library,
}) => {
  await play(page, library, 'album', 'One Take')
  const audio = page.locator('audio')
  await bar(page).getByRole('button', { name: 'Next song' }).click()
  await expect(nowPlaying(page, 'Sustain')).toBeVisible()
  await expect(slider(page)).toHaveAttribute('aria-valuemax', '20')
  await expect.poll(() => timeOf(audio)).toBeGreaterThanOrEqual(20)

  await scrub(slider(page), 0.85)
  await expectPlaying(audio)
  const breaks = await audio.evaluateHandle((element) => {
    const seen: string[] = []
    for (const type of ['pause', 'emptied']) element.addEventListener(type, () => seen.push(type))
    return seen
  })
  await expect(nowPlaying(page, 'Release')).toBeVisible()
  await expectPlaying(audio)
  expect(await breaks.jsonValue()).toEqual([])
  expect(await sliderValue(slider(page))).toBeLessThan(10)
  expect((await library.first('track', 'Sustain')).progress).toMatchObject({
    position_seconds: 40,
    finished: true,
  })
})

test('an album resumes in the track where it stopped', async ({ page, library }) => {
  await play(page, library, 'album', 'Sine Waves')
  await bar(page).getByRole('button', { name: 'Next song' }).click()
  await scrub(slider(page), 0.5)
  await bar(page).getByRole('button', { name: 'Stop and close' }).click()
  await expect(bar(page)).toBeHidden()
  await expect
    .poll(async () => (await library.first('track', 'Middle')).progress?.percent ?? 0)
    .toBeGreaterThan(45)

  await play(page, library, 'album', 'Sine Waves')
  await expect(nowPlaying(page, 'Middle')).toBeVisible()
  expect(await timeOf(page.locator('audio'))).toBeGreaterThan(14)
})

test('the full player edits, shuffles and repeats the queue', async ({ page, library }) => {
  await play(page, library, 'album', 'Sine Waves')
  await bar(page).getByRole('button', { name: 'Queue' }).click()
  const full = page.getByRole('dialog', { name: 'Now playing' })
  const rows = full.getByRole('listitem')
  await full.getByRole('button', { name: 'Remove Lossless from the queue' }).click()
  await rows.getByRole('button', { name: /^3 High/ }).click()
  await expect(full.getByRole('heading', { name: 'High' })).toBeVisible()

  await full.getByRole('button', { name: 'Shuffle' }).click()
  await expect(rows.first()).toContainText('High')
  await full.getByRole('button', { name: 'Shuffle' }).click()
  await expect(rows).toContainText(['Low', 'Middle', 'High'])
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    await expectAccessible(page)
  }

  await full.getByRole('button', { name: 'Repeat: off' }).click()
  await scrub(slider(full), 0.97)
  await expect(full.getByRole('heading', { name: 'Low' })).toBeVisible()
  await full.getByRole('button', { name: 'Repeat: all' }).click()
  await scrub(slider(full), 0.95)
  await expect.poll(() => sliderValue(slider(full))).toBeLessThan(10)
  await expectPlaying(page.locator('audio'))
  await expect(full.getByRole('heading', { name: 'Low' })).toBeVisible()
})

test('lyrics follow the song, and a line leads to its place', async ({ page, library }) => {
  await play(page, library, 'album', 'Sine Waves')
  await nowPlaying(page, 'Low').click()
  const full = page.getByRole('dialog', { name: 'Now playing' })
  await full.getByRole('button', { name: 'Pause' }).click()
  await full.getByRole('button', { name: 'Lyrics' }).click()
  const lyrics = full.getByRole('region', { name: 'Lyrics' })
  await lyrics.getByRole('button', { name: 'It holds & holds' }).click()
  await expect.poll(() => timeOf(page.locator('audio'))).toBe(12)
  await scrub(slider(full), 0.85)
  await expect(lyrics.locator('[aria-current]')).toHaveText('It fades')
  await expectAccessible(page)

  await full.getByRole('button', { name: 'Next song' }).click()
  await expect(lyrics.getByRole('paragraph')).toHaveText(['Words without times', '', 'A second verse'])
})

test('an audiobook is one timeline across its parts, and resumes at its speed', async ({ page, library }) => {
  const book = await play(page, library, 'audiobook', 'A Long Tone')
  const audio = page.locator('audio')
  await expect(slider(page)).toHaveAttribute('aria-valuemax', '120')
  await bar(page)
    .getByRole('button', { name: /^Speed/ })
    .click()
  await page.getByRole('menuitemradio', { name: '1.5×' }).click()

  await scrub(slider(page), 0.31)
  await expect(audio).toHaveAttribute('src', new RegExp(book.files[1].id))
  await expectPlaying(audio)
  await expect(audio).toHaveJSProperty('playbackRate', 1.5)
  await bar(page).getByRole('button', { name: 'Pause' }).click()
  await bar(page).getByRole('button', { name: 'Next chapter' }).click()
  await expect(audio).toHaveAttribute('src', new RegExp(book.files[2].id))
  await bar(page).getByRole('button', { name: 'Back 15 seconds' }).click()
  await expect(audio).toHaveAttribute('src', new RegExp(book.files[1].id))
  await expect.poll(() => timeOf(audio)).toBeCloseTo(25, 0)
  await expect.poll(async () => (await library.progress(book.id)).position_seconds).toBeCloseTo(65, 0)

  await play(page, library, 'audiobook', 'A Long Tone')
  expect(await sliderValue(slider(page))).toBeGreaterThanOrEqual(65)
  await expect(audio).toHaveJSProperty('playbackRate', 1.5)
})

test.describe('on a phone', () => {
  test.use(phone)

  test('the bar opens into the chapters', async ({ page, library }) => {
    await play(page, library, 'audiobook', 'A Long Tone')
    await expectAccessible(page)
    await nowPlaying(page, 'A Long Tone').tap()
    const full = page.getByRole('dialog', { name: 'Now playing' })
    await full.getByRole('button', { name: /Part 3/ }).tap()
    await expect.poll(() => sliderValue(slider(full))).toBeGreaterThanOrEqual(80)
    await expectAccessible(page)
  })
})
