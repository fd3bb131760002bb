import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, expectAccessible, phone, testServing } from './harness'

const test = testServing(async (server) => {
  const empty = join(server.home, 'Music')
  mkdirSync(empty)
  await server.start('serve', empty)
})
test.use(phone)

test('photos are opened, selected, trashed and restored on a phone', async ({ page, server, library }) => {
  const path = join(server.home, 'Pictures')
  mkdirSync(path)
  const invented = '-v error -f lavfi -i testsrc2=size=320x240:rate=1 -frames:v 6'.split(' ')
  execFileSync('ffmpeg', [...invented, join(path, 'IMG_20240603_1015%02d.jpg')])
  await expect(
    await library.api.post(`${server.url}/api/v1/view/sources`, {
      data: { path, kind: 'photos', in_timeline: true },
    }),
  ).toBeOK()
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const tiles = page.getByRole('button', { name: /^Photo / })

  await page.goto('/view')
  await expect(tiles).toHaveCount(6)
  await tiles.first().click()
  await expect(page.getByRole('dialog', { name: 'IMG_20240603_101506.jpg' })).toBeVisible()
  await page.keyboard.press('ArrowRight')
  await page.reload()
  await expect(page.getByRole('dialog', { name: 'IMG_20240603_101505.jpg' })).toBeVisible()
  await expectAccessible(page)
  await button('Close').click()

  await button('Select IMG_20240603_101506.jpg').click()
  await tiles.nth(3).click({ modifiers: ['Shift'] })
  await expect(page.getByText('4 selected')).toBeVisible()
  await expectAccessible(page)
  await button('Move to Trash').click()
  await expect(tiles).toHaveCount(2)

  await page.getByRole('link', { name: 'Trash' }).click()
  await expect(tiles).toHaveCount(4)
  await page.getByRole('button', { name: /^Select all of Mon/ }).click()
  await button('Restore').click()
  await expect(page.getByText('The Trash is empty')).toBeVisible()
})
