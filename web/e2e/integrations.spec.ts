// A webhook and a channel, both leading to a receiver on loopback.
import { createHmac } from 'node:crypto'
import { once } from 'node:events'
import { mkdir, rename } from 'node:fs/promises'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, expectAccessible, testServing } from './harness'

const test = testServing(async (server) => {
  await mkdir(join(server.home, 'Books'))
  await server.start('serve', '--allow-loopback-receivers', join(server.home, 'Books'))
})

test('a drive that goes away is told to a webhook, a channel and the inbox', async ({
  page,
  server,
  library,
}) => {
  const received: { url?: string; headers: IncomingHttpHeaders; body: string }[] = []
  const receiver = createServer(async (request, response) => {
    received.push({ url: request.url, headers: request.headers, body: (await request.toArray()).join('') })
    response.end()
  }).listen(0, '127.0.0.1')
  receiver.unref()
  await once(receiver, 'listening')
  const host = `127.0.0.1:${(receiver.address() as AddressInfo).port}`
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click()
  async function describe(name: string, path: string) {
    await page.getByRole('textbox', { name: 'Name' }).fill(name)
    await page.getByRole('textbox', { name: 'Address' }).fill(`http://${host}${path}`)
    await page.getByText('It is on my home network').click()
  }

  await page.goto('/settings/webhooks')
  await press('Add a webhook')
  await describe('Hall lights', '/hook')
  await page.getByText('Library events').click()
  await page.getByLabel('A scan or an import failed').check()
  await page.getByText('Playback events').click()
  await page.getByLabel('Playing started').check()
  await expectAccessible(page)
  await press('Add')
  await expect(page.getByRole('dialog', { name: 'Approve Hall lights?' })).toContainText(host)
  await expectAccessible(page)
  await press('Approve')
  const secret = await page.getByRole('code').innerText()
  await press('Done')
  await press('Send test to Hall lights')
  await page.getByText('Latest attempts').click()
  await expect(page.getByText('HTTP 200')).toBeVisible()
  const [{ headers, body }] = received
  const signature = createHmac('sha256', secret)
    .update(`${headers['alcove-timestamp']}.${body}`)
    .digest('hex')
  expect(headers['alcove-signature']).toBe(`sha256=${signature}`)
  await expect(page.getByRole('switch', { name: 'Hall lights' })).not.toBeChecked()
  await expectAccessible(page)

  await page.goto('/settings/notifications/channels')
  await press('Add a channel')
  await describe('My phone', '/topic')
  await press('Add')
  await press('Approve')
  const routed = page.waitForResponse((reply) => reply.request().method() === 'PATCH')
  await page.getByLabel('A scan or an import failed: My phone').check()
  await routed
  await expectAccessible(page)

  await rename(join(server.home, 'Books'), join(server.home, 'Away'))
  await library.send('POST', 'scan', {})
  await expect
    .poll(() =>
      received.map(({ url, headers }) => `${url} ${headers.title ?? headers['alcove-event-type']}`).sort(),
    )
    .toEqual(['/hook ingestion.failed', '/hook webhook.test', '/topic Alcove: A scan or an import failed'])
  await page.getByRole('link', { name: 'Inbox' }).click()
  await expect(page.getByText(/Books is offline/)).toBeVisible()
  await expectAccessible(page)
  await press('Mark all as read')
  await expect(page.getByText('New', { exact: true })).toHaveCount(0)

  await page.getByRole('link', { name: 'Approvals' }).click()
  await expect(page.getByRole('heading', { level: 3 })).toHaveText(['My phone', 'Hall lights'])
  await expectAccessible(page)
})
