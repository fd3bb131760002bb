import { readFileSync } from 'node:fs'
import { expect, expectAccessible, inAnotherBrowser } from '../harness'
import { choose, expectPlaying, isPaused, timeOf } from './screen'
import { test } from './shelf'

test('a scene is marked, saved as a pack and added to another title', async ({ page, library }) => {
  const film = await library.first('movie', 'Test Signal')
  await page.goto(`/play/${film.id}?at=50`)
  const video = page.locator('video')
  await expectPlaying(video)
  await page.keyboard.press('b')
  await page.getByRole('button', { name: /^Bookmark 0:5/ }).click()
  await page.getByLabel('Note').fill('The bars bend')
  await page.getByLabel('At', { exact: true }).fill('0:45')
  await page.getByLabel('Until').fill('0:44')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('end after it starts')
  await expectAccessible(page)
  await page.getByLabel('Until').fill('0:46')
  await page.keyboard.press('Enter')

  await page.getByRole('button', { name: 'Save as a pack' }).click()
  await page.getByLabel('Name of the pack').fill('Favourites')
  const download = page.waitForEvent('download')
  await page.keyboard.press('Enter')
  const pack = await download
  expect(pack.suggestedFilename()).toBe('Test Signal - Favourites.zip')
  await page.getByRole('button', { name: /^0:45 The bars bend.*Middle/ }).click()
  await expect.poll(() => isPaused(video)).toBe(true)
  expect(Math.floor(await timeOf(video))).toBe(46)

  const other = await library.first('movie', 'Longer Signal')
  await page.goto(`/titles/${other.id}`)
  await choose(page, 'More', 'Bookmarks…')
  const chooser = page.locator('input[type=file]')
  await chooser.setInputFiles({ name: 'bad.zip', mimeType: 'application/zip', buffer: Buffer.from('no') })
  await expect(page.getByRole('alert')).toContainText('Nothing was added')
  await chooser.setInputFiles(await pack.path())
  await page.getByRole('button', { name: 'It is: add the pack' }).click()
  await expect(page.getByText('fitted from another cut')).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('button', { name: /^1:15 The bars bend.*Middle/ }).click()
  await expectPlaying(video)
  expect(Math.abs((await timeOf(video)) - 78)).toBeLessThan(3)
})

test('a playlist is made from songs, rearranged, exported and imported', async ({ page, library }) => {
  await page.goto('/listen')
  await page.getByRole('button', { name: 'Genres' }).click()
  await page.getByRole('link', { name: 'Drone' }).click()
  await expect(page.getByRole('list', { name: 'Titles' }).getByRole('link')).toHaveText([/Unbroken/])
  await page.getByRole('button', { name: 'Artists' }).click()
  await page.getByRole('link', { name: /^The Oscillators/ }).click()
  await page.getByRole('link', { name: /^Sine Waves/ }).click()

  await choose(page, 'Actions for High', 'Add to a playlist…')
  await page.getByRole('button', { name: 'New playlist' }).click()
  await page.getByLabel('Name').fill('Evening')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('status')).toContainText('Added to Evening')
  await page.goto(`/titles/${(await library.first('album', 'One Take')).id}`)
  await choose(page, 'More', 'Add to a playlist…')
  await page.getByRole('button', { name: /^Evening/ }).click()
  await expect(page.getByRole('dialog')).toBeHidden()

  await page.getByRole('link', { name: 'Collections' }).click()
  await page.getByRole('link', { name: /^Evening/ }).click()
  const songs = page.getByRole('region', { name: 'Songs' }).getByRole('listitem')
  await choose(page, 'Actions for High', 'Move down')
  await expect(songs).toContainText(['Attack', 'High', 'Sustain', 'Release'])
  await choose(page, 'Actions for Sustain', 'Remove')
  await expect(songs).toHaveCount(3)
  await expectAccessible(page)
  const download = page.waitForEvent('download')
  await choose(page, 'More', 'Save as M3U')
  const saved = readFileSync(await (await download).path(), 'utf8')
  await choose(page, 'More', 'Delete…')
  await page.getByRole('button', { name: 'Delete playlist' }).click()
  await expect(page.getByText('None yet. Make one')).toBeVisible()

  const buffer = Buffer.from(`${saved}C:\\Lost.mp3\r\n`)
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'old.m3u', mimeType: 'audio/x-mpegurl', buffer })
  await expect(songs).toContainText(['Attack', 'High', 'Release'])
  await expect(page.getByRole('region', { name: 'Not found' })).toContainText('Lost.mp3')
})

test('marks, history and the order of a grid follow the person', async ({ page, library }) => {
  const book = await library.first('audiobook', 'A Long Tone')
  await library.setProgress(book.id, {
    position_seconds: 100,
    sitting: { id: crypto.randomUUID(), played_seconds: 95 },
  })
  await library.setProgress(book.id, { position_seconds: 2 })
  await page.goto(`/titles/${book.id}`)
  await choose(page, 'More', 'Earlier places…')
  await page.getByRole('button', { name: /^1:40/ }).first().click()
  await expect(page.getByText('20 sec left')).toBeVisible()

  await page.getByRole('button', { name: 'Add to My list' }).click()
  await page.getByRole('button', { name: 'Like' }).click()
  await page.locator('label', { has: page.getByRole('radio', { name: '4 stars' }) }).click()
  await expect
    .poll(async () => (await library.detail(book.id)).marks)
    .toEqual({ listed: true, liked: true, disliked: false, rating: 4 })
  await page.getByRole('button', { name: 'Rename Part 2' }).click()
  await page.getByLabel('Title').fill('The Middle')
  await page.keyboard.press('Enter')
  await page.getByRole('button', { name: 'Rename The Middle' }).click()
  await page.getByRole('button', { name: 'Use the file’s' }).click()
  await expect(page.getByRole('button', { name: 'Rename Part 2' })).toBeVisible()
  await page.getByRole('link', { name: 'Watch', exact: true }).click()
  await choose(page, 'Sort: Title', 'Year')

  await inAnotherBrowser(page, async (other) => {
    await other.goto('/watch')
    await expect(other.getByRole('list', { name: 'Titles' }).getByRole('link').first()).toContainText(
      'Two Reels',
    )
    await other.getByRole('link', { name: 'Home' }).click()
    await other.getByRole('link', { name: 'See all: My list' }).click()
    await expect(other.getByRole('list', { name: 'My list' })).toContainText('A Long Tone')
    await other.getByRole('link', { name: 'Activity' }).click()
    await expect(other.getByRole('main')).toContainText(/Added to My list.*Listened 2 min · to 83%/)
    await expectAccessible(other)
    await other.getByRole('button', { name: 'Delete history…' }).click()
    await other.getByLabel('What to delete').selectOption('All of it')
    await other.getByRole('button', { name: 'Delete', exact: true }).click()
    await expect(other.getByText('Nobody else sees it')).toBeVisible()

    await other.getByRole('link', { name: 'Preferences' }).click()
    await other.getByText('Show the banner').click()
    await expect.poll(async () => (await library.send('GET', 'home')).hero).toEqual([])
  })
})
