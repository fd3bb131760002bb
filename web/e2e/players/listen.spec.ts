import type { Page } from '@playwright/test'
import { expect, expectAccessible, inAnotherBrowser, type Library, phone } from '../harness'
import { choose, expectPlaying, isPaused, scrub, slider, sliderValue, timeOf } from './screen'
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
  await expect(page.getByRole('heading', { name: 'Test Signal' })).toBeVisible()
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

test('a format that the browser lacks is converted, and can be sought in', async ({ page, library }) => {
  await page.addInitScript(() => localStorage.setItem('alcove.gapless', 'off'))
  await play(page, library, 'album', 'Sine Waves')
  const audio = page.locator('audio')
  await bar(page).getByRole('button', { name: 'Next song' }).click()
  await expect(audio).toHaveAttribute('src', /stream\/files/)
  await scrub(slider(page), 0.97)
  await expect(nowPlaying(page, 'Lossless')).toBeVisible()
  await expectPlaying(audio)
  await scrub(slider(page), 0.96)
  await expect(nowPlaying(page, 'High')).toBeVisible()
  await expect(bar(page).getByRole('alert')).toBeHidden()
  await expect.poll(async () => (await library.first('track', 'Lossless')).progress?.finished).toBe(true)
})

test('without ffmpeg, songs play from a format that the browser knows, or are passed over with the reason', async ({
  page,
  library,
  server,
}) => {
  server.searchPath = ''
  await server.restart()
  try {
    const song = await library.first('track', 'Twice')
    expect(song.files.map(({ container }) => container)).toEqual(['aiff', 'mp3'])
    await play(page, library, 'album', 'Two Formats')
    await expect(page.locator('audio')).toHaveAttribute('src', new RegExp(song.files[1].id))

    await play(page, library, 'album', 'Sine Waves')
    await bar(page).getByRole('button', { name: 'Next song' }).click()
    await expect(nowPlaying(page, 'Middle')).toBeVisible()
    await scrub(slider(page), 0.97)
    await expect(nowPlaying(page, 'High')).toBeVisible()
    await expect(bar(page).getByRole('alert')).toContainText(/“Lossless” did not play.*no ffmpeg/)
    await expectPlaying(page.locator('audio'))

    await page.goto(`/play/${(await library.first('movie', 'Old Codec')).id}`)
    await expect(page.getByRole('alert')).toContainText(/no ffmpeg.*Settings, under Tools/)
    await expectAccessible(page)
    const download = page.waitForEvent('download')
    await page.getByRole('link', { name: 'Download' }).click()
    expect((await download).suggestedFilename()).toBe('Old Codec (1999).ts')
  } finally {
    server.searchPath = process.env.PATH
    await server.restart()
  }
})

test('an album plays on across pages with no silence between its songs', async ({ page, library }) => {
  await page.goto(`/titles/${(await library.first('album', 'Unbroken')).id}`)
  await page.getByRole('heading', { level: 1 }).click()
  const heard = await page.locator('audio').evaluateHandle((element: HTMLAudioElement) => {
    const context = new AudioContext()
    const tap = context.createScriptProcessor(4096, 1, 1)
    const heard = { seconds: 0, longestSilence: 0 }
    let quiet = 0
    tap.onaudioprocess = ({ inputBuffer }) => {
      for (const sample of inputBuffer.getChannelData(0)) {
        quiet += 1 / context.sampleRate
        if (Math.abs(sample) < 0.01) continue
        // The first second is left out: it has no join, and the stream is still starting.
        if (heard.seconds > 1) heard.longestSilence = Math.max(heard.longestSilence, quiet)
        heard.seconds += Math.min(quiet, 0.001)
        quiet = 0
      }
    }
    context.createMediaElementSource(element).connect(tap).connect(context.destination)
    return heard
  })
  await page.getByRole('main').getByRole('button', { name: 'Play', exact: true }).click()
  await page.getByRole('link', { name: 'Read', exact: true }).click()
  await expect(nowPlaying(page, 'Movement 2')).toBeVisible()
  await page.getByRole('link', { name: 'Collections', exact: true }).click()
  await expect(nowPlaying(page, 'Movement 4')).toBeVisible()
  await expect(bar(page).getByRole('button', { name: 'Play', exact: true })).toBeVisible()

  const { seconds, longestSilence } = await heard.jsonValue()
  test
    .info()
    .annotations.push({ type: 'longest silence', description: `${(longestSilence * 1000).toFixed(1)} ms` })
  expect(seconds).toBeGreaterThan(11)
  expect(longestSilence).toBeLessThan(0.02)
  await expect
    .poll(async () =>
      (await library.works({ type: 'track' }))
        .filter(({ title }) => title.startsWith('Movement'))
        .map((song) => song.play_count),
    )
    .toEqual([1, 1, 1, 1])
})

test('the queue and its place appear in a second browser, and follow it back', async ({ page, library }) => {
  await play(page, library, 'album', 'Sine Waves')
  await page.getByRole('button', { name: 'Actions for High' }).click()
  await page.getByRole('menuitem', { name: 'Play next' }).click()
  await scrub(slider(page), 0.5)
  await bar(page).getByRole('button', { name: 'Pause' }).click()
  await expect
    .poll(async () => (await library.first('track', 'Low')).progress?.percent ?? 0)
    .toBeGreaterThan(45)

  await inAnotherBrowser(page, async (other) => {
    await other.goto('/')
    await expect.poll(() => sliderValue(slider(other))).toBeGreaterThanOrEqual(14)
    expect(await isPaused(other.locator('audio'))).toBe(true)
    await bar(other).getByRole('button', { name: 'Queue' }).click()
    const full = other.getByRole('dialog', { name: 'Now playing' })
    await expect(full.getByRole('listitem')).toContainText(['Low', 'High', 'Middle', 'Lossless', 'High'])
    await full.getByRole('button', { name: 'Play', exact: true }).click()
    await expectPlaying(other.locator('audio'))
    expect(await sliderValue(slider(full))).toBeGreaterThanOrEqual(14)
    await full.getByRole('button', { name: 'Next song' }).click()
    await expect(nowPlaying(page, 'High')).toBeVisible()
  })
})

test('a seek past thirty seconds counts no play, and ReplayGain evens out the song', async ({
  page,
  library,
}) => {
  await play(page, library, 'album', 'Levels')
  const audio = page.locator('audio')
  expect(await audio.evaluate((element: HTMLAudioElement) => element.volume)).toBeCloseTo(0.5, 2)
  await expect(slider(page, 'Volume')).toHaveValue('100')
  await scrub(slider(page), 0.6)
  await expectPlaying(audio)
  await scrub(slider(page), 0.985)
  await expect.poll(async () => (await library.first('track', 'Loud')).progress?.finished).toBe(true)
  expect((await library.first('track', 'Loud')).play_count).toBe(0)

  await page.getByRole('button', { name: /^Account/ }).click()
  await page.getByRole('menuitem', { name: 'Preferences' }).click()
  await page.getByLabel('Even out loudness').selectOption('Off')
  await expect(audio).toHaveJSProperty('volume', 1)
})

test('the sleep timer stops a book after its minutes, or at the end of a chapter', async ({
  page,
  library,
}) => {
  await page.clock.install()
  await play(page, library, 'audiobook', 'A Long Tone')
  const audio = page.locator('audio')
  await nowPlaying(page, 'A Long Tone').click()
  const full = page.getByRole('dialog', { name: 'Now playing' })
  await choose(page, 'Sleep', /^15 min/)
  await page.clock.fastForward('14:00')
  await expectPlaying(audio)
  await page.clock.fastForward('01:00')
  await expect.poll(() => isPaused(audio)).toBe(true)

  await choose(page, 'Sleep', 'End of chapter')
  await full.getByRole('button', { name: 'Play', exact: true }).click()
  await scrub(slider(full), 0.65)
  await expect(full.getByRole('button', { name: 'Play', exact: true })).toBeVisible()
  await expect(slider(full)).toHaveAttribute('aria-valuenow', '80')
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
  expect(await sliderValue(slider(page))).toBeGreaterThanOrEqual(14)
})

test('the full player edits, shuffles and repeats the queue', async ({ page, library }) => {
  await play(page, library, 'album', 'Sine Waves')
  await bar(page).getByRole('button', { name: 'Queue' }).click()
  const full = page.getByRole('dialog', { name: 'Now playing' })
  const rows = full.getByRole('listitem')
  await choose(page, 'Move or remove Lossless', 'Move up')
  await expect(rows).toContainText(['Low', 'Lossless', 'Middle', 'High'])
  await choose(page, 'Move or remove Lossless', 'Remove from the queue')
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
