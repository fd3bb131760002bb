// A household on the demo library: profiles, PINs, and limits that reach open pages.
import type { Page } from '@playwright/test'
import type { Schemas } from '../src/api/types'
import { expect, expectAccessible, inAnotherBrowser, phone, testServing } from './harness'

// It has a server of its own, since the people that it adds would meet other tests at the door.
const test = testServing((server) => server.startDemo())
test.use({ reducedMotion: 'reduce' })

const pin = '2468'
const films = { g: 'A Year of Herons', pg: 'The Antler King', r: 'Salt and Ember' }

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true })
const title = (page: Page, name: string) => page.getByRole('main').getByRole('link', { name })

async function fromAccountMenu(page: Page, name: string) {
  await button(page, /^Account/).click()
  await page.getByRole('menuitem', { name, exact: true }).click()
}

async function typePin(page: Page, digits: string) {
  await expect(page.getByLabel('PIN', { exact: true })).toBeFocused()
  await page.keyboard.type(`${digits}\n`)
}

async function expectFitAndAccessible(page: Page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(phone.viewport.width)
  await expectAccessible(page)
}

test('a limit that is tightened reaches pages that are open in another browser', async ({
  page,
  library,
}) => {
  const guest = await library.send<Schemas['Member']>('POST', 'profiles', {
    name: 'Guest',
    avatar_color: '#2f6fd0',
    new_household: 'Next door',
  })
  await page.goto(`/settings/people/${guest.id}`)
  await button(page, 'Invite…').click()
  await page.getByLabel('Their email').fill('guest@example.test')
  await button(page, 'Invite').click()
  const code = await page.getByRole('dialog').locator('code').last().textContent()
  await button(page, 'Done').click()
  const flip = (name: string | RegExp) => page.locator('label').filter({ hasText: name }).click()

  await inAnotherBrowser(page, async (theirs) => {
    await theirs.context().clearCookies()
    await theirs.request.post('/api/v1/session/invitation', {
      data: { code, password: 'an invented passphrase' },
    })
    const player = await theirs.context().newPage()
    await player.goto(`/play/${(await library.first('movie', films.r)).id}`)
    await expect(player.locator('video')).toBeVisible()
    await theirs.goto(`/titles/${(await library.first('album')).id}`)
    await theirs.getByRole('main').getByRole('button', { name: 'Play', exact: true }).click()
    await theirs.getByRole('link', { name: 'Watch', exact: true }).click()
    const music = theirs.getByRole('region', { name: 'Player' })
    await expect(music.getByRole('button', { name: 'Pause' })).toBeVisible()
    await expect(title(theirs, films.pg)).toBeVisible()

    await page.getByRole('radio', { name: 'G', exact: true }).click()
    await flip(/^Listen/)
    await expect(title(theirs, films.pg)).toBeHidden()
    await expect(title(theirs, films.g)).toBeVisible()
    await expect(theirs.getByRole('link', { name: 'Listen' })).toBeHidden()
    await expect(music).toBeHidden()
    await expect(player.getByRole('heading', { name: 'no longer in your library' })).toBeVisible()
    await expect(player.locator('video')).toHaveCount(0)

    await flip('May sign in')
    await expect(theirs).toHaveURL(/\/sign-in/)
  })
})

test.describe('on a phone', () => {
  test.use(phone)

  test('a child sees what suits them, and the PIN guards the way back and Settings', async ({ page }) => {
    await test.step('add a child', async () => {
      await page.goto('/settings')
      await button(page, /^Parts of Settings/).click()
      await page.getByRole('link', { name: 'People' }).click()
      await button(page, 'Add someone').first().click()
      await page.getByLabel('Name', { exact: true }).fill('Robin')
      await page.getByText('Starts with titles rated up to PG').click()
      await expectFitAndAccessible(page)
      await button(page, 'Add').click()
      await expect(page.getByRole('radio', { name: 'PG', exact: true })).toBeChecked()
      await expectFitAndAccessible(page)
      await page.getByRole('link', { name: 'Everyone' }).click()
      await expect(page.getByRole('heading', { name: 'Owner has no PIN' })).toBeVisible()
      await expectFitAndAccessible(page)
    })

    await test.step('set a PIN, and have it guard Settings', async () => {
      await page.getByRole('link', { name: 'Set my PIN' }).click()
      await button(page, 'Set a PIN…').click()
      await page.getByLabel('New PIN').fill(pin)
      await page.getByLabel('Once more').fill(pin)
      await button(page, 'Save PIN').click()
      await button(page, 'Lock Settings…').click()
      await page.getByText('Every time').click()
      await button(page, 'Save').click()
      await expect(page.getByRole('dialog')).toBeHidden()
      await expectFitAndAccessible(page)
    })

    await test.step('switch to the child, in every tab', async () => {
      const otherTab = await page.context().newPage()
      await otherTab.goto('/watch')
      await expect(title(otherTab, films.r)).toBeVisible()
      await fromAccountMenu(page, 'Switch profile')
      await expect(button(page, /^Robin/)).toBeVisible()
      await expectFitAndAccessible(page)
      await button(page, /^Robin/).click()
      await expect(button(otherTab, 'Account: Robin')).toBeVisible()
      await otherTab.close()
      await page.getByRole('link', { name: 'Watch', exact: true }).click()
      await expect(title(page, films.pg)).toBeVisible()
      await expect(title(page, films.r)).toBeHidden()
    })

    await test.step('come back with the PIN', async () => {
      await fromAccountMenu(page, 'Switch profile')
      await button(page, /^Owner/).click()
      await typePin(page, '1111')
      await expect(page.getByRole('alert')).toHaveText('That PIN is wrong.')
      await expectFitAndAccessible(page)
      for (const key of [...pin, 'Enter']) await button(page, key).tap()
      await expect(button(page, 'Account: Owner')).toBeVisible()
    })

    await test.step('Settings asks for it, and locks on leaving', async () => {
      const status = async () => (await page.request.get('/api/v1/folders')).status()
      await fromAccountMenu(page, 'Settings')
      await expect(page.getByRole('heading', { name: 'Settings is locked' })).toBeVisible()
      await typePin(page, pin)
      await expect(button(page, 'Add a folder')).toBeVisible()
      expect(await status()).toBe(200)
      await page.getByRole('link', { name: 'Home', exact: true }).click()
      await expect.poll(status).toBe(403)
    })
  })
})
