// Fixtures for tests that drive the real binary in Chromium.
import AxeBuilder from '@axe-core/playwright'
import { test as base, expect, type Page } from '@playwright/test'
import { Library } from './library'
import { Alcove, copyDemo } from './server'

export { owner } from './library'
export { Alcove, copyDemo, expect, Library }

export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true }

const loopback = ['127.0.0.1', 'localhost']

/** Tests that fail when a page throws, or asks anything of another host. */
const watchful = base.extend({
  context: async ({ context }, use) => {
    const faults: string[] = []
    context.on('weberror', (report) => faults.push(`${report.error().stack}`))
    // Watched, not routed, since a route would switch the browser's cache off.
    context.on('request', (request) => {
      const { protocol, hostname, href } = new URL(request.url())
      if (protocol.startsWith('http') && !loopback.includes(hostname))
        faults.push(`A request left for ${href}`)
    })
    await use(context)
    // A closing page saves its place, which must not land in the next test.
    await context.clearCookies()
    expect(faults).toEqual([])
  },
})

/** Tests with a `server` of their own, which they start themselves, and a page that is signed out. */
export const freshTest = watchful.extend<{ server: Alcove }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = await Alcove.create()
    await use(server)
    await server.dispose()
  },
  baseURL: ({ server }, use) => use(server.url),
})

/** Tests that share one server, which `start` starts. Each begins signed in, with no progress, queue or preferences saved. */
export function testServing(start: (server: Alcove) => Promise<void>) {
  return watchful.extend<{ library: Library }, { server: Alcove; session: Library }>({
    server: [
      // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
      async ({}, use) => {
        const server = await Alcove.create()
        try {
          await start(server)
          await use(server)
        } finally {
          await server.dispose()
        }
      },
      { scope: 'worker', timeout: 240_000 },
    ],
    session: [
      async ({ server }, use) => use(await Library.signIn(server)),
      { scope: 'worker', timeout: 240_000 },
    ],
    library: [
      async ({ session }, use) => {
        await session.reset()
        await use(session)
      },
      { auto: true },
    ],
    baseURL: ({ server }, use) => use(server.url),
    storageState: async ({ session }, use) => use(await session.api.storageState()),
  })
}

/** Runs steps in a browser of its own, which shares nothing with the first but the sign-in. */
export async function inAnotherBrowser(page: Page, steps: (page: Page) => Promise<void>) {
  const other = await page
    .context()
    .browser()
    .newContext({ baseURL: new URL(page.url()).origin })
  try {
    await other.clearCookies()
    await other.addCookies(await page.context().cookies())
    await steps(await other.newPage())
  } finally {
    await other.clearCookies()
    await other.close()
  }
}

/** Tests on `alcove demo`. */
export const test = testServing((server) => server.startDemo())

/** Fails on any axe violation, once all that is fading in or out has settled. */
export async function expectAccessible(page: Page) {
  await page.waitForFunction(() =>
    document
      .getAnimations()
      .every(
        (animation) => animation.playState !== 'running' || animation.effect?.getTiming().iterations !== 1,
      ),
  )
  // Legacy mode differs only for frames of other origins, and spares a new tab for each check.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
  )
  expect(found).toEqual([])
}
