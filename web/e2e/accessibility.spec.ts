// Every screen, on a dark desktop and a light phone: no axe violation, and nothing wider than the window.
import type { Page } from '@playwright/test'
import { expect, expectAccessible, freshTest, owner, test } from './harness'

const looks = [
  { width: 1440, colorScheme: 'dark' },
  { width: 390, colorScheme: 'light' },
] as const

async function check(page: Page, screen: string) {
  await expect(page.locator('h1')).toBeAttached()
  await expect(page.getByRole('progressbar', { name: 'Loading' })).toHaveCount(0)
  for (const { width, colorScheme } of looks) {
    await test.step(`${screen}, ${width} px, ${colorScheme}`, async () => {
      await page.setViewportSize({ width, height: 900 })
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
      await expect
        .poll(() => page.evaluate(() => document.documentElement.scrollWidth))
        .toBeLessThanOrEqual(width)
      await expectAccessible(page)
    })
  }
}

test.describe.configure({ timeout: 180_000 })

test('the browsing screens', async ({ page, library }) => {
  const book = await library.first('book', (work) => work.series && work.credits.length > 0)
  await library.setProgress(book.id, { percent: 30 })
  await library.setProgress((await library.first('movie')).id, { finished: true })
  const paths = [
    '/',
    '/watch',
    '/read?state=finished',
    '/collections',
    '/search?q=the',
    '/nowhere',
    '/listen?view=artists',
    '/you/preferences',
  ]
  for (const path of [...paths, `/series/${book.series.id}`, `/people/${book.credits[0].person_id}`]) {
    await page.goto(path)
    await check(page, path)
  }
})

test('the page of each type of title', { tag: '@sweep' }, async ({ page, library }) => {
  for (const type of ['movie', 'show', 'episode', 'album', 'audiobook', 'book', 'comic']) {
    await page.goto(`/titles/${(await library.first(type)).id}`)
    await check(page, type)
  }
})

test('Settings, with its menus and dialogs', async ({ page }) => {
  await page.goto('/settings/problems')
  await check(page, 'an empty report')
  await page.goto('/settings/write-back')
  await check(page, 'write-back')
  await page.goto('/settings')
  await check(page, 'Settings')
  await page
    .getByRole('button', { name: /^Actions for/ })
    .first()
    .click()
  await check(page, 'a menu')
  await page.getByRole('menuitem', { name: 'Remove from Alcove' }).click()
  await check(page, 'removing a folder')
  await page.getByRole('button', { name: 'Keep folder' }).click()
  await page.getByRole('button', { name: 'Add a folder' }).click()
  await check(page, 'adding a folder')
})

freshTest('setup and sign-in', async ({ page, server }) => {
  await server.start('serve')
  await page.goto('/setup')
  await check(page, 'the account step')
  const code = new URL(await server.link()).searchParams.get('code')
  await page.request.post('/api/v1/setup', { data: { code, ...owner } })
  await page.goto('/setup/folders')
  await check(page, 'the folder step')
  await page.getByRole('button', { name: 'Add this folder' }).click()
  await expect(page.getByRole('status')).toHaveText('Up to date')
  await check(page, 'the first scan')
  await page.context().clearCookies()
  await page.goto('/sign-in')
  await check(page, 'sign-in')
})
