// An administrator looks the server over: what it did, its tasks, its disks and its traced writes.
import { join } from 'node:path'
import { copyDemo, expect, expectAccessible, testServing } from './harness'

const test = testServing(async (server) => {
  const media = join(server.home, 'Media')
  await copyDemo(media)
  await server.start('serve', join(media, 'Books'), '--trace-writes')
})

test('the Activity log, Run now and its history, and the status', async ({ page }) => {
  const part = (name: string) =>
    page.getByRole('navigation', { name: 'Settings' }).getByRole('link', { name })

  await page.goto('/settings/activity')
  await expect(page.getByText('Added to Books.').first()).toBeVisible({ timeout: 60_000 })
  await expectAccessible(page)
  await page.getByRole('radio', { name: 'Server' }).click()
  await expect(page.getByText('Added to Books.')).toHaveCount(0)
  await page.reload()
  await expect(page.getByText('Alcove started')).toBeVisible()
  await page.getByLabel('Search the log').fill('no such words')
  await expect(page.getByRole('heading', { name: 'Nothing matches' })).toBeVisible()

  await part('Tasks').click()
  await page.getByRole('button', { name: 'Run now Check the data store' }).click()
  await expect(page.getByText('Done just now. No damage was found.')).toBeVisible({ timeout: 60_000 })
  await expectAccessible(page)
  await page.getByRole('link', { name: 'Check the data store' }).click()
  const runs = page.getByRole('list', { name: 'Runs' }).getByRole('listitem')
  await expect(runs).toHaveCount(1)
  await page.getByRole('button', { name: /^Run now/ }).click()
  await expect(runs).toHaveCount(2, { timeout: 60_000 })

  await part('Status').click()
  await page.setViewportSize({ width: 390, height: 844 })
  await expect(page.getByRole('heading', { name: /free of/ })).toBeVisible()
  await expect(page.getByText('Data store version')).toBeVisible()
  await page.getByText('Watch it with Prometheus').click()
  await page.getByRole('button', { name: 'Make its key' }).click()
  await expect(page.getByRole('dialog').getByRole('listitem').first()).toHaveText("Read the server's metrics")
  await page.getByRole('button', { name: 'Approve' }).click()
  const entry = await page.getByText('credentials: alcove_').innerText()
  const headers = { Authorization: `Bearer ${entry.match(/alcove_\S+/)}` }
  const answers = ['/metrics', '/api/v1/home'].map(async (path) =>
    (await page.request.get(path, { headers })).status(),
  )
  expect(await Promise.all(answers)).toEqual([200, 403])
  await page.getByText('Writes are being traced').click()
  await expectAccessible(page)
  await page.getByRole('link', { name: 'See the traced writes' }).click()
  await page.getByRole('searchbox').fill('libraries')
  await expect(page.getByText('Inserted into libraries').first()).toBeVisible()
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390)
})
