import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, expectAccessible, inAnotherBrowser } from '../harness'
import { choose, expectPlaying, linesShown, listenTo, scrub, slider, timeOf } from './screen'
import { pitches, test } from './shelf'

for (const [title, method] of [
  ['Direct', 'direct'],
  ['Surround', 'remux'],
  ['Efficient', 'transcode'],
]) {
  test(`${title} plays by ${method}, seeks, changes tracks and resumes in a second browser`, async ({
    page,
    library,
  }) => {
    const film = await library.first('movie', title)
    const plan = page.waitForResponse(/\/playback\?/)
    await page.goto(`/play/${film.id}`)
    expect((await (await plan).json()).method).toBe(method)
    const video = page.locator('video')
    await expectPlaying(video)
    await expect(video).toHaveJSProperty('videoWidth', 320)

    await scrub(slider(page), 0.8)
    await expectPlaying(video)
    expect(await timeOf(video)).toBeGreaterThan(79)
    const pitch = await listenTo(video)
    await expect.poll(pitch).toBe(pitches.English)
    await choose(page, 'Sound and quality', 'French')
    await expect.poll(pitch).toBe(pitches.French)
    await choose(page, 'Subtitles', 'French')
    const isInTime = async (on: typeof video) =>
      (await linesShown(on)).join() === `Seconde ${5 * Math.floor((await timeOf(on)) / 5)}`
    await expect.poll(() => isInTime(video)).toBe(true)
    await page.keyboard.press('k')
    const left = await timeOf(video)
    expect(left).toBeGreaterThan(79)
    await expect.poll(async () => (await library.progress(film.id)).position_seconds).toBeCloseTo(left, 0)

    await inAnotherBrowser(page, async (other) => {
      await other.goto(`/play/${film.id}`)
      const resumed = other.locator('video')
      await expectPlaying(resumed)
      expect(await timeOf(resumed)).toBeGreaterThan(left - 1)
      await expect.poll(() => isInTime(resumed)).toBe(true)
      await expect.poll(await listenTo(resumed)).toBe(pitches.French)
    })
  })
}

test('a converted film plays through the joins of its segments to the end', async ({ page, library }) => {
  await page.goto(`/play/${(await library.first('movie', 'Old Codec')).id}`)
  await choose(page, 'Speed, 1×', '3×')
  await expect(page.getByRole('heading', { name: 'The end' })).toBeVisible({ timeout: 30_000 })
  const whole = (video: HTMLVideoElement) => [video.buffered.length, Math.round(video.played.end(0))]
  expect(await page.locator('video').evaluate(whole)).toEqual([1, 20])
})

test('a remux that stops without an error gives way to a transcode', async ({ page, library }) => {
  const film = await library.first('movie', 'Surround')
  // All segments but the first lose their picture, which is track 1.
  await page.route(/\/hls\/copy-.*\/[1-9]\d*$/, async (route) => {
    const whole = (await (await route.fetch()).body()).toString('latin1')
    const blind = whole.replace(/traf.{4}tfhd.{7}(.)/gs, (box, track) =>
      track === '\x01' ? box.replace('traf', 'free') : box,
    )
    await route.fulfill({ body: Buffer.from(blind, 'latin1') })
  })
  const transcoded = page.waitForResponse(/\/hls\/1080-.*\/\d+$/, { timeout: 60_000 })
  await page.goto(`/play/${film.id}`)
  await expectPlaying(page.locator('video'))
  await page.keyboard.press('5')
  await transcoded
  await expectPlaying(page.locator('video'))
  expect(await timeOf(page.locator('video'))).toBeGreaterThan(49)
})

test('work stays just ahead of a paused viewer, who sees previews and shifts the subtitles', async ({
  page,
  library,
}) => {
  await library.send('PATCH', 'preferences', {
    languages: { audio: '', subtitles: 'en', hearing_impaired: false },
  })
  const segments: number[] = []
  page.on('request', (request) => segments.push(Number(request.url().match(/\/hls\/.*\/(\d+)$/)?.[1] ?? 0)))
  await page.goto(`/play/${(await library.first('movie', 'Surround')).id}`)
  const video = page.locator('video')
  await expectPlaying(video)
  await page.keyboard.press('k')
  await page.keyboard.press('1')
  await page.keyboard.press('g')
  await expect.poll(() => linesShown(video)).toEqual(['Second 10'])
  await page.keyboard.press('h')
  await page.keyboard.press('h')
  await expect.poll(() => linesShown(video)).toEqual(['Second 5'])
  await page.getByRole('button', { name: 'Subtitles', exact: true }).click()
  await expect(page.getByRole('menu')).toContainText('0.25 sec later')
  await expectAccessible(page)
  await page.keyboard.press('Escape')

  await slider(page).hover()
  await expect(slider(page).locator('img')).toHaveAttribute('src', /preview\?at=[45]0$/)
  await expect
    .poll(() => video.evaluate(({ buffered }: HTMLVideoElement) => buffered.end(0)))
    .toBeGreaterThan(30)
  expect(Math.max(...segments)).toBeLessThanOrEqual(5)
})

test('a commentary in the viewer’s language gives way to the film’s own sound, with subtitles', async ({
  page,
  library,
}) => {
  await library.send('PATCH', 'preferences', {
    languages: { audio: 'fr', subtitles: '', hearing_impaired: false },
  })
  await page.goto(`/play/${(await library.first('movie', 'Talked Over')).id}`)
  const video = page.locator('video')
  await expect.poll(async () => (await linesShown(video)).join()).toMatch(/^Seconde /)
  await expect.poll(await listenTo(video)).toBe(pitches.English)
})

test('a lower quality is converted, and closing the tab ends ffmpeg', async ({ page, library, server }) => {
  const cache = join(server.dataFolder, 'cache', 'converted')
  const pieces = () => (existsSync(cache) ? readdirSync(cache) : [])
  await page.goto(`/play/${(await library.first('movie', 'Heavy')).id}`)
  await page.getByRole('button', { name: 'Pause' }).first().press('Enter')
  const asked = page.waitForRequest(/\/hls\/480\/\d+$/, { timeout: 60_000 })
  await choose(page, 'Sound and quality', 'Up to 480p')
  await asked
  // The header is soon made, so a piece that stays unfinished is the segment.
  let seen: string[] = []
  const isAtLongWork = () => {
    const before = seen
    seen = pieces()
    return seen.some((name) => name.startsWith('unfinished-') && before.includes(name))
  }
  await expect.poll(isAtLongWork, { intervals: [1500], timeout: 60_000 }).toBe(true)
  expect(await server.children()).toBe(1)
  await page.close()
  await expect.poll(() => server.children()).toBe(0)
  await expect.poll(pieces).toEqual(seen.filter((name) => !name.startsWith('unfinished-')))
})
