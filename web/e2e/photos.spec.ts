// View, by two people of one household. Every photo is invented.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import type { Schemas } from '../src/api/types'
import { expect, expectAccessible, inAnotherBrowser, phone, testServing } from './harness'
import { findTool } from './harness/programs'

const photoCount = 20_000
/** Far fewer than there are photos, and twice what a screenful takes. */
const mostElements = 1500

const test = testServing(async (server) => {
  const folder = join(server.home, 'Photos')
  execFileSync(findTool('manyphotos'), ['write', folder, String(photoCount)])
  expect(JSON.parse(await server.run('scan', '--json', folder)).added).toBe(photoCount)
  execFileSync(findTool('manyphotos'), ['settle', join(server.dataFolder, 'database', 'library.db')])
  await server.start('serve')
})
test.use({ reducedMotion: 'reduce' })

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const tiles = (page: Page) => page.getByRole('button', { name: /^Photo / })
const tile = (page: Page, name: string) => page.getByRole('button', { name: `Photo ${name},` })
const fileName = (number: number) => `IMG_${String(number).padStart(5, '0')}.jpg`

/** Passes once that tile's picture has arrived and been decoded. */
const expectDrawn = (tile: ReturnType<typeof tiles>) =>
  expect
    .poll(() => tile.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(0)

async function select(page: Page, ...names: string[]) {
  for (const name of names) {
    await tile(page, name).hover()
    await button(page, `Select ${name}`).click()
  }
}

/** Drags from the latest photo to the first, and looks at each stop. */
async function scrubThrough(page: Page) {
  const scrubber = page.getByRole('slider', { name: 'Date' })
  await scrubber.press('ArrowDown') // it stays in one place once the page's head has scrolled away
  await expect(scrubber).toHaveAttribute('aria-valuetext', 'May 2024')
  const track = await scrubber.boundingBox()
  if (!track) throw new Error('The scrubber is not shown.')
  const years = ['2024']
  const stops = 5
  await page.mouse.move(track.x + track.width / 2, track.y + 1)
  await page.mouse.down()
  for (let stop = 1; stop <= stops; stop++) {
    await page.mouse.move(track.x + track.width / 2, track.y + (track.height * stop) / stops, { steps: 3 })
    await expect(async () => {
      const [, month, year] = (await scrubber.getAttribute('aria-valuetext'))?.match(/^(...).* (\d+)$/) ?? []
      expect(years).not.toContain(year)
      const ofThatMonth = page.getByRole('button', { name: new RegExp(`^Photo .* ${month}\\w* ${year}`) })
      expect(await ofThatMonth.count()).toBeGreaterThan(0)
      years.push(`${year}`)
    }).toPass({ intervals: [100], timeout: 15_000 })
    expect(await page.locator('*').count()).toBeLessThan(mostElements)
  }
  await page.mouse.up()
  await expectDrawn(tile(page, fileName(1)))
  await scrubber.press('Home')
}

test('a long timeline is scrubbed, a Gallery shared, and an upload accepted into the Shared Library', async ({
  page,
  server,
  library,
}) => {
  const kit = await library.send<Schemas['Member']>('POST', 'profiles', {
    name: 'Kit',
    avatar_color: '#2f6fd0',
  })
  const { code } = await library.send<Schemas['Invitation']>('POST', `profiles/${kit.id}/invitation`, {
    email: 'kit@example.test',
  })

  await page.goto('/view')
  await expectDrawn(tile(page, fileName(photoCount)))
  await scrubThrough(page)
  await select(page, fileName(photoCount), fileName(photoCount - 1))
  await expectAccessible(page)
  await button(page, 'Add to Gallery').click()
  await button(page, 'New Gallery').click()
  await page.getByLabel('Name').fill('Midsummer')
  await button(page, 'Create').click()
  await page.getByRole('link', { name: 'Galleries' }).click()
  await page.getByRole('link', { name: 'Midsummer' }).click()
  await button(page, 'Share').click()
  await page.getByRole('combobox', { name: 'Kit' }).selectOption('Can look')
  await expectAccessible(page)
  await button(page, 'Save').click()
  await expect(page.getByText('2 items · Shared')).toBeVisible()

  await inAnotherBrowser(page, async (theirs) => {
    await theirs.context().clearCookies()
    await theirs.setViewportSize(phone.viewport)
    await theirs.request.post('/api/v1/session/invitation', {
      data: { code, password: 'an invented passphrase' },
    })
    await theirs.request.put('/api/v1/session/profile', { data: { profile_id: kit.id } })
    await theirs.goto('/view/galleries')
    await expect(theirs.getByRole('region', { name: 'Shared with you' })).toBeVisible()
    await expectAccessible(theirs)
    await theirs.getByRole('link', { name: 'Midsummer' }).click()
    await expect(tiles(theirs)).toHaveCount(2)
    await expectDrawn(tiles(theirs).first())
    await tiles(theirs).first().click()
    // Details were not shared, so its name is made from its date.
    await expect(theirs.getByRole('dialog', { name: /^Photo 2024-06-30/ })).toBeVisible()
    await expectAccessible(theirs)
    await theirs.keyboard.press('Escape')

    const pier = join(server.home, 'pier.jpg')
    execFileSync('ffmpeg', [...'-v error -f lavfi -i testsrc2=size=64x48 -frames:v 1'.split(' '), pier])
    await theirs.getByRole('link', { name: 'Photos', exact: true }).click()
    await theirs.getByLabel('Files to upload').first().setInputFiles(pier)
    await expect(theirs.getByRole('region', { name: 'Uploads' })).toContainText('1 added')
    await expect(tiles(theirs)).toHaveCount(1)
    await expectAccessible(theirs)
    await button(theirs, 'Close uploads').click()
    await select(theirs, 'pier.jpg')
    await button(theirs, 'Send to Shared Library').click()
    await button(theirs, 'Send').click()

    await page.getByRole('link', { name: '1 to review' }).click()
    await expectDrawn(page.getByRole('link', { name: 'Look closer' }))
    await expectAccessible(page)
    await button(page, 'Accept').click()
    await expect(page.getByText('In the Shared Library')).toBeVisible()
    await expect(tiles(theirs)).toHaveCount(0)
    await button(theirs, 'More of View').click()
    await theirs.getByRole('menuitemradio', { name: 'Contributions' }).click()
    await expect(theirs.getByText('In the Shared Library')).toBeVisible()
    await theirs.goto('/view?space=shared')
    await expectDrawn(tile(theirs, 'pier.jpg'))
  })
})
