// What the app costs to load, and what each screen shows until its data comes, or when it cannot.
import { expect, test } from './harness'

test('the first page needs at most 250 KB of compressed script', async ({ page }) => {
  await page.goto('/')
  await expect(page.getByRole('region', { name: 'Recently added' })).toBeVisible()
  const bytes = await page.evaluate(() =>
    (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
      .filter(({ name }) => name.endsWith('.js'))
      .reduce((sum, script) => sum + script.encodedBodySize, 0),
  )
  expect(bytes).toBeGreaterThan(0)
  expect(bytes).toBeLessThanOrEqual(250_000)
})

test('the licences of the libraries and fonts are served with them', async ({ page }) => {
  await page.goto('/settings')
  await page.getByRole('link', { name: 'Licences' }).click()
  for (const part of ['react-dom', 'fraunces', 'inter', 'SIL OPEN FONT LICENSE', 'foliate-js', 'zip.js']) {
    await expect(page.locator('body')).toContainText(part)
  }
})

test('every screen shows that it is loading, says when that fails, and recovers', async ({
  page,
  library,
}) => {
  const book = await library.first('book', (work) => work.series && work.credits.length > 0)
  const screens = [
    '/',
    '/watch',
    '/collections',
    '/search?q=the',
    '/settings',
    '/settings/tools',
    `/titles/${book.id}`,
    `/series/${book.series.id}`,
    `/people/${book.credits[0].person_id}`,
    `/open/${book.id}`,
  ]
  const data = /\/api\/v1\/(?!session|events)/
  const loading = page.getByRole('progressbar', { name: 'Loading' })
  const retry = page.getByRole('alert').getByRole('button', { name: 'Try again' })

  for (const screen of screens) {
    await test.step(screen, async () => {
      await page.route(data, async (route) => {
        await seenLoading
        await route.fulfill({ status: 429, json: { detail: 'An invented refusal.' } })
      })
      const seenLoading = page.goto(screen).then(() => expect(loading.first()).toBeAttached())
      await seenLoading
      await expect(page.getByRole('alert').first()).toContainText('An invented refusal.')
      await expect(loading).toHaveCount(0)

      await page.unrouteAll({ behavior: 'wait' })
      for (let left = await retry.count(); left > 0; left--) await retry.nth(left - 1).click()
      await expect(loading).toHaveCount(0)
      await expect(page.getByRole('alert')).toHaveCount(0)
    })
  }
})
