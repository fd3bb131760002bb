import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, expectAccessible, phone } from '../harness'
import { choose, expectPlaying, isPaused, linesShown, scrub, slider, sliderValue, timeOf } from './screen'
import { test } from './shelf'

test('a film is driven by the keyboard alone', async ({ page, library }) => {
  const film = await library.first('movie', 'Test Signal')
  await page.goto(`/play/${film.id}`)
  const video = page.locator('video')
  await expectPlaying(video)

  await page.keyboard.press('Space')
  await expect.poll(() => isPaused(video)).toBe(true)
  await page.keyboard.press('5')
  await page.keyboard.press('ArrowRight')
  await expect.poll(() => timeOf(video)).toBeCloseTo(65, 0)
  await page.keyboard.press(']')
  await expect.poll(() => timeOf(video)).toBeCloseTo(80, 0)
  await expect(page.getByText('Closing')).toBeVisible()
  await page.keyboard.press('m')
  await expect(video).toHaveJSProperty('muted', true)
  await page.keyboard.press('f')
  await expect(page.getByRole('button', { name: 'Leave full screen' })).toBeVisible()
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Chapters' }).press('Enter')
  await page.getByRole('menuitemradio', { name: 'Middle' }).press('Enter')
  await expect.poll(() => timeOf(video)).toBeCloseTo(40, 0)

  await page.getByRole('button', { name: 'Back', exact: true }).press('Enter')
  await expect(page).toHaveURL(`/titles/${film.id}`)
  await expect.poll(() => page.evaluate(() => document.fullscreenElement)).toBeNull()
  await expect.poll(async () => (await library.progress(film.id)).position_seconds).toBeCloseTo(40, 0)
})

test('Space still pauses after a click on another button', async ({ page, library }) => {
  await page.goto(`/play/${(await library.first('movie', 'Test Signal')).id}`)
  const video = page.locator('video')
  await expectPlaying(video)
  await page.mouse.move(700, 400)
  await page.getByRole('button', { name: 'Picture in picture' }).click()
  await expect.poll(() => page.evaluate(() => document.pictureInPictureElement?.localName)).toBe('video')
  await page.keyboard.press('Space')
  await expect.poll(() => isPaused(video)).toBe(true)
})

test('subtitles are chosen from a menu, and their language carries over', async ({ page, library }) => {
  await page.goto(`/play/${(await library.first('movie', 'Test Signal')).id}`)
  const video = page.locator('video')
  const shown = () => linesShown(video)
  await expectPlaying(video)
  expect(await shown()).toEqual([])
  await choose(page, 'Subtitles', 'English')
  await expect.poll(shown).toEqual(['The signal is steady.'])
  await choose(page, 'Subtitles', 'German')
  await expect(page.getByText('This text cannot be shown')).toBeVisible()
  await choose(page, 'Subtitles', 'French')
  await expect.poll(shown).toEqual(['Le signal est stable.'])

  await page.goto(`/play/${(await library.first('movie', 'Two Reels')).id}`)
  await expect.poll(shown).toEqual(['Première bobine'])
  await page.keyboard.press('6')
  await expect.poll(shown).toEqual(['Deuxième bobine'])
  await page.keyboard.press('c')
  await expect.poll(shown).toEqual([])
})

test('a film resumes, and starts over only when asked', async ({ page, library }) => {
  const film = await library.first('movie', 'Test Signal')
  await library.setProgress(film.id, { position_seconds: 70 })
  const saves: number[] = []
  page.on(
    'request',
    (request) => request.url().endsWith('/progress') && saves.push(request.postDataJSON().position_seconds),
  )
  await page.goto(`/play/${film.id}`)
  const video = page.locator('video')
  await expectPlaying(video)
  await page.keyboard.press('k')
  await expect.poll(() => saves.length).toBeGreaterThan(0)
  expect(Math.min(...saves)).toBeGreaterThanOrEqual(70)

  await page.getByRole('button', { name: 'Start over' }).click()
  await expect.poll(() => timeOf(video)).toBe(0)

  await library.setProgress(film.id, { position_seconds: 70 })
  await page.goto(`/play/${film.id}?restart=true`)
  await expectPlaying(video)
  expect(await timeOf(video)).toBeLessThan(30)
  await expect(page).toHaveURL(`/play/${film.id}`)
})

test('each version of a film plays its own file', async ({ page, library }) => {
  const film = await library.first('movie', 'Two Cuts')
  const extended = film.files.find(({ name }) => name.includes('Extended'))
  await page.goto(`/titles/${film.id}`)
  const versions = page.getByRole('region', { name: 'Versions' }).getByRole('button')
  await expect(versions).toHaveCount(2)
  await versions.filter({ hasText: 'Extended' }).click()
  await expectPlaying(page.locator('video'))
  await expect(page.locator('video')).toHaveAttribute('src', new RegExp(extended.id))
})

test('a film that never loads keeps its saved place', async ({ page, library }) => {
  const film = await library.first('movie', 'Test Signal')
  await library.setProgress(film.id, { position_seconds: 70 })
  await page.route('**/stream/files/*', () => {})
  await page.goto(`/play/${film.id}`)
  await page.getByRole('button', { name: 'Pause' }).click()
  await page.getByRole('button', { name: 'Back', exact: true }).click()
  await expect(page.getByRole('button', { name: 'Resume', exact: true })).toBeVisible()
  expect((await library.progress(film.id)).position_seconds).toBe(70)
})

test('closing the tab saves the place', async ({ page, library }) => {
  const film = await library.first('movie', 'Test Signal')
  await page.goto(`/play/${film.id}`)
  await expectPlaying(page.locator('video'))
  await page.keyboard.press('8')
  await page.close({ runBeforeUnload: true })
  await expect.poll(async () => (await library.progress(film.id)).position_seconds ?? 0).toBeGreaterThan(95)
})

test('a place that the server missed is saved when the app is next opened', async ({
  page,
  server,
  library,
}) => {
  const film = await library.first('movie', 'Test Signal')
  await page.goto(`/play/${film.id}`)
  await expectPlaying(page.locator('video'))
  await page.keyboard.press('k')
  await server.stop()
  await page.keyboard.press('5')
  await page.waitForEvent('requestfailed', (request) => request.url().endsWith('/progress'))
  await page.goto('about:blank')
  await server.start()
  expect((await library.progress(film.id)).position_seconds ?? 0).toBeLessThan(30)

  await page.goto('/')
  await expect.poll(async () => (await library.progress(film.id)).position_seconds).toBeCloseTo(60, 0)
  await expect.poll(() => page.evaluate(() => Object.keys(localStorage).join())).not.toContain('unsent')
})

test('stacked files play as one film, even across a restart of the server', async ({
  page,
  library,
  server,
}) => {
  const film = await library.first('movie', 'Two Reels')
  await page.goto(`/play/${film.id}`)
  const video = page.locator('video')
  await expectPlaying(video)
  await expect(slider(page)).toHaveAttribute('aria-valuemax', '40')
  // Otherwise the seek itself may wait for the server, and Chromium retries that for half a minute.
  await expect
    .poll(() => video.evaluate(({ buffered }: HTMLVideoElement) => buffered.end(buffered.length - 1)))
    .toBeGreaterThan(19.5)

  await server.stop()
  await scrub(slider(page), 0.47)
  await expect(page.getByText('Alcove is not answering')).toBeVisible()
  await server.start()
  await expect(video).toHaveAttribute('src', new RegExp(film.files[1].id))
  await expectPlaying(video)
  expect(await sliderValue(slider(page))).toBeGreaterThanOrEqual(20)
  await expect.poll(async () => (await library.progress(film.id)).position_seconds ?? 0).toBeGreaterThan(20)
})

test('an episode leads to the next, and one that shares a file starts at its own time', async ({
  page,
  library,
}) => {
  const first = await library.first('episode', ({ position }) => position === 1)
  const second = await library.first('episode', ({ position }) => position === 2)
  const third = await library.first('episode', ({ position }) => position === 3)
  await page.goto(`/play/${first.id}`)
  const video = page.locator('video')
  await scrub(slider(page), 0.95)
  await expect(page.getByText(/Up next in/)).toBeVisible()
  await expectAccessible(page)
  await expect(page).toHaveURL(`/play/${second.id}`)
  expect((await library.progress(first.id)).finished).toBe(true)

  await expect(slider(page)).toHaveAttribute('aria-valuemax', '20')
  await scrub(slider(page), 0.95)
  await page.getByRole('button', { name: 'Cancel' }).click()
  expect(await timeOf(video)).toBeLessThan(21)
  await page.getByRole('button', { name: 'Play now' }).click()
  await expect(page).toHaveURL(`/play/${third.id}`)
  await expectPlaying(video)
  await page.keyboard.press('k')
  expect((await timeOf(video)) - (await sliderValue(slider(page)))).toBeGreaterThanOrEqual(20)
})

test('a drive that is away is reported, and the film plays once it is back', async ({
  page,
  library,
  server,
}) => {
  const film = await library.first('movie', 'Test Signal')
  const [here, away] = [join(server.home, 'Media'), join(server.home, 'Unplugged')]
  const move = async (from: string, to: string, offline: boolean) => {
    renameSync(from, to)
    await library.send('POST', 'scan', {})
    await expect.poll(async () => (await library.detail(film.id)).files[0].offline).toBe(offline)
    await library.scanned()
  }
  await move(here, away, true)
  try {
    await page.goto(`/play/${film.id}`)
    await expect(page.getByRole('alert')).toContainText('Drive offline')
  } finally {
    await move(away, here, false)
  }
  await page.getByRole('button', { name: 'Try again' }).click()
  await expectPlaying(page.locator('video'))
})

test.describe('on a phone', () => {
  test.use(phone)

  test('the controls fade, and a tap brings them back without pausing', async ({ page, library }) => {
    await page.goto(`/play/${(await library.first('movie', 'Test Signal')).id}`)
    const video = page.locator('video')
    const pause = page.getByRole('button', { name: 'Pause' })
    await expect(pause).toHaveCSS('pointer-events', 'none')
    await page.touchscreen.tap(195, 200)
    await expect(pause).toHaveCSS('pointer-events', 'auto')
    expect(await isPaused(video)).toBe(false)
    await pause.tap()
    const before = await timeOf(video)
    await page.getByRole('button', { name: 'Forward 30 seconds' }).tap()
    await expect.poll(() => timeOf(video)).toBeCloseTo(before + 30, 0)
    await expectAccessible(page)
  })
})
