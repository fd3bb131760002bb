// What a library shows of its owner's own arrangement: folders, playlists, copies and unmatched files.
import { copyFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { albumTitle, writeAlbums } from './albums'
import { expect, expectAccessible, testServing } from './harness'

const test = testServing(async (server) => {
  const music = join(server.home, 'Music')
  const [first, second] = await writeAlbums(music, 1, 2)
  await copyFile(second, join(music, 'track07.wav'))
  await writeFile(join(music, 'Round Trip.m3u'), [first, second, 'Lost/Nowhere.mp3', first].join('\n'))
  await writeAlbums(join(server.home, 'Tapes'), 3, 4)
  await server.run('scan', join(server.home, 'Tapes'), '--kind', 'other_audio')
  await server.start('serve', music)
})

async function openLibrary(page, library, kind: string) {
  const { items } = await library.send('GET', 'libraries')
  const { name } = items.find((one) => one.kind === kind)
  await page.goto('/listen')
  await page.getByRole('navigation', { name: 'Libraries' }).getByRole('link', { name }).click()
}

const titles = (page) => page.getByRole('list', { name: 'Titles' }).getByRole('link')

test('a plain library opens on its folders, with a trail back up', async ({ page, library }) => {
  await openLibrary(page, library, 'other_audio')
  const folders = page.getByRole('list', { name: 'Folders' }).getByRole('link')
  await folders.filter({ hasText: 'Invented Band' }).click()
  await folders.filter({ hasText: albumTitle(4) }).click()
  await page.reload()
  await expect(titles(page)).toHaveText([/Opening/])
  await expectAccessible(page)

  await page
    .getByRole('navigation', { name: 'Folder path' })
    .getByRole('link', { name: 'Invented Band' })
    .click()
  await expect(folders).toHaveText([albumTitle(3), albumTitle(4)])
  await page.getByRole('button', { name: 'Folders', pressed: true }).click()
  await expect(titles(page)).toHaveCount(2)
})

test('a file that nothing identifies is found apart, and opens', async ({ page, library }) => {
  await openLibrary(page, library, 'music')
  await expect(titles(page)).toHaveCount(2)
  await page.getByRole('button', { name: 'Unmatched 1' }).click()
  await expect(titles(page)).toHaveText([/track07/i])
  await expectAccessible(page)

  await page.goto('/search?q=track07')
  await page.getByRole('region', { name: 'Unmatched' }).getByRole('link').click()
  await expect(page.getByRole('button', { name: 'Play', exact: true })).toBeEnabled()
})

test('an M3U file is a playlist that plays, repeats included, and lists what it lacks', async ({ page }) => {
  await page.goto('/collections')
  await page.getByRole('link', { name: 'Round Trip' }).click()
  const songs = page.getByRole('region', { name: 'Songs' }).getByRole('button', { name: /^(?!Actions)/ })
  await expect(songs).toContainText([albumTitle(1), albumTitle(2), albumTitle(1)])
  await expect(page.getByRole('region', { name: 'Not found' }).getByRole('listitem')).toHaveText([
    'Lost/Nowhere.mp3',
  ])
  await expectAccessible(page)
  await songs.nth(1).click()
  await expect(songs.nth(1)).toHaveAttribute('aria-current', 'true')
})

test('Settings lists exact copies', async ({ page, library }) => {
  await expect.poll(async () => (await library.send('GET', 'duplicates')).items.length).toBe(1)
  await page.goto('/settings/duplicates')
  await expect(page.getByRole('region', { name: 'Duplicates' }).getByRole('link')).toHaveCount(2)
  await expect(page.getByRole('region', { name: 'Duplicates' })).toContainText('track07.wav')
  await expectAccessible(page)
})
