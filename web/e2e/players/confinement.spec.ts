import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { expect, freshTest, Library } from '../harness'
import { activeBook } from './books'
import { bookFrame, textOnScreen } from './screen'
import { write } from './shelf'

/** Stands for another host: a listener on loopback that counts connections. */
const test = freshTest.extend<{ elsewhere: { url: string; connections: number } }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  elsewhere: async ({}, use) => {
    const listener = createServer().listen(0, '127.0.0.1')
    await once(listener, 'listening')
    const elsewhere = { url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}`, connections: 0 }
    listener.on('connection', (socket) => {
      elsewhere.connections++
      socket.destroy()
    })
    await use(elsewhere)
    listener.close()
  },
})

for (const policy of ['kept', 'dropped by a proxy']) {
  test(`a book runs no script and reaches no other host, with the server's policy ${policy}`, async ({
    page,
    context,
    server,
    elsewhere,
  }) => {
    write(join(server.home, 'Books', 'Active Book.epub'), activeBook(elsewhere.url))
    await server.start('serve', join(server.home, 'Books'))
    const library = await Library.signIn(server)
    await context.addCookies((await library.api.storageState()).cookies)
    if (policy !== 'kept') {
      await page.route('**/open/*', async (route) => {
        await route.fulfill({ contentType: 'text/html', body: await (await route.fetch()).text() })
      })
      // Chromium keeps a page that Playwright supplies from loopback, which would pass the test for us.
      await context.grantPermissions(['local-network-access'])
    }

    await page.goto(`/open/${(await library.first('book')).id}`)
    await (await bookFrame(page)).getByRole('link', { name: 'A scripted link' }).click()
    expect(await textOnScreen(page)).toContain('The text is still here.')
    expect(await page.locator('html').getAttribute('data-ran')).toBeNull()
    expect(context.pages()).toHaveLength(1)
    expect(elsewhere.connections).toBe(0)
  })
}
