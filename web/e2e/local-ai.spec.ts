// Local AI against a stand-in on loopback, whose answers are invented.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, expectAccessible, test } from './harness'

const wish = {
  types: ['book'],
  vibes: ['cosy'],
  genres: [],
  topics: [],
  people: [],
  from_year: 0,
  to_year: 0,
  max_minutes: 0,
  unstarted: false,
}

test('a model is connected, tags the library, and is asked for something to read', async ({ page }) => {
  const model = createServer(async (request, response) => {
    const asked = (await request.toArray()).join('')
    const answer = asked.includes('unstarted') ? wish : { vibes: ['cosy', 'gentle', 'witty'] }
    const choices = [{ message: { content: JSON.stringify(answer) }, finish_reason: 'stop' }]
    response.end(JSON.stringify(asked ? { choices } : { data: [{ id: 'invented:1b' }] }))
  }).listen(0, '127.0.0.1')
  model.unref()
  await once(model, 'listening')
  const host = `127.0.0.1:${(model.address() as AddressInfo).port}`
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click()

  try {
    await page.goto('/settings/local-ai')
    await press('Connect a server')
    await page.getByLabel('Address').fill(`http://${host}`)
    await press('Connect')
    await page.getByRole('combobox', { name: 'Model' }).selectOption('invented:1b')
    for (const name of ['Vibe tags', 'Search by intent']) {
      await page.getByText(name, { exact: true }).first().click()
      await expect(page.getByRole('dialog', { name: `Approve ${name}?` })).toContainText(host)
      await press('Approve')
    }
    await expect(page.getByText('It has been through the library')).toBeVisible()
    await expectAccessible(page)

    await page.goto('/search?q=a+snug+read')
    await page.getByRole('link', { name: 'Ask Local AI' }).click()
    await expect(page.getByRole('list', { name: 'Understood as' })).toHaveText('BooksCosy')
    await page.getByRole('region', { name: 'From Local AI' }).getByRole('link').first().click()
    await expect(page.getByRole('region', { name: 'At a glance' })).toContainText(
      /From Local AI.*CosyGentleWitty/,
    )
  } finally {
    // Other tests share this server.
    await page.request.delete('/api/v1/local-ai/server')
    await page.request.delete('/api/v1/local-ai/features/vibe_tags/claims')
  }
})
