import { join } from 'node:path'
import { albumTitle, writeAlbums } from './albums'
import { expect, testServing } from './harness'

const albumCount = 260

const test = testServing(async (server) => {
  const music = join(server.home, 'Music')
  await writeAlbums(music, 1, albumCount)
  await server.start('serve', music)
})

test('a long grid pages to its end, draws only what is near, and keeps its place on Back', async ({
  page,
}) => {
  await page.goto('/listen')
  const cards = page.getByRole('list', { name: 'Titles' }).getByRole('link')
  const card = (number: number) => cards.filter({ hasText: albumTitle(number) })
  await expect(card(1)).toBeVisible()

  await expect(async () => {
    await page.keyboard.press('End')
    await expect(card(albumCount)).toBeInViewport({ timeout: 500 })
  }).toPass()
  expect(await cards.count()).toBeLessThan(albumCount / 3)

  await page.evaluate(() => window.scrollBy(0, -1000))
  const chosen = card(albumCount - 26)
  await chosen.scrollIntoViewIfNeeded()
  const place = await chosen.boundingBox()
  await chosen.click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(albumTitle(albumCount - 26))
  expect(await page.evaluate(() => window.scrollY)).toBe(0)

  await page.goBack()
  await expect.poll(() => chosen.boundingBox()).toEqual(place)
  await expect(chosen).toBeFocused()

  await page.getByRole('link', { name: 'Home' }).click()
  await page.getByRole('link', { name: 'Listen', exact: true }).click()
  await expect(card(1)).toBeInViewport()
})
