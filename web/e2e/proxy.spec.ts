// Alcove under a sub-path, behind a real nginx that is configured as the manual says.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import type { Schemas } from '../src/api/types'
import { expect, expectAccessible, freshTest, Library, owner } from './harness'
import { nginxPath, startNginx } from './harness/nginx'
import { freePort } from './harness/server'
import { epub } from './players/books'
import { expectPlaying, pagesOnScreen, scrub, slider, textOnScreen, timeOf } from './players/screen'
import { write } from './players/shelf'

const basePath = '/media/alcove'

function blankPdf(): string {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 300]>>',
  ]
  let body = '%PDF-1.4\n'
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`
  for (const [i, object] of objects.entries()) {
    index += `${String(body.length).padStart(10, '0')} 00000 n \n`
    body += `${i + 1} 0 obj\n${object}\nendobj\n`
  }
  return `${body}${index}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`
}

const test = freshTest.extend<{ site: string }>({
  site: async ({ server }, use) => {
    const media = join(server.home, 'Media')
    const wanted = [
      'Movies/Surround (2005)',
      'Music/The Amplifiers',
      'Comics/Panels',
      'Books/Numbered Lamps.epub',
    ]
    for (const path of wanted) {
      const from = join(`${process.env.ALCOVE_TEST_SHELF}`, path)
      cpSync(from, join(media, path), { recursive: true, preserveTimestamps: true })
    }
    write(join(media, 'Books', 'Blank Verse.pdf'), blankPdf())
    const [port, upstreamPort] = await Promise.all([freePort(), freePort()])
    const site = `https://127.0.0.1:${port}${basePath}`
    const proxying = `--public-url ${site} --proxy-listen 127.0.0.1:${upstreamPort} --trusted-proxy 127.0.0.1`
    await server.start('serve', media, ...proxying.split(' '))
    const stopNginx = await startNginx({ port, upstreamPort, basePath })
    await use(site)
    await stopNginx()
  },
})

test.skip(!nginxPath, 'nginx is not installed. `make test-web` installs it.')
test.use({ ignoreHTTPSErrors: true })

test('everything works behind nginx, and stays under the sub-path', async ({
  page,
  context,
  server,
  site,
}) => {
  const library = await Library.signIn(server, basePath)
  const requested: string[] = []
  context.on('request', (request) => request.url().startsWith('http') && requested.push(request.url()))
  const comic = await library.first('comic', 'First Panels')

  await test.step('a deep link leads through sign-in, and survives a reload', async () => {
    await page.goto(`${site}/titles/${comic.id}`)
    await page.getByLabel('Email').fill(owner.email)
    await page.getByLabel('Password').fill(owner.password)
    await page.getByRole('button', { name: 'Sign in' }).click()
    await expect(page).toHaveURL(`${site}/titles/${comic.id}`)
    expect(await context.cookies()).toMatchObject([{ path: `${basePath}/`, secure: true }])
    await page.reload()
    await expect(page.getByRole('heading', { name: 'First Panels' })).toBeVisible()
    const cover = page.locator(`img[src*="${comic.artwork_id}"]`).last()
    await expect
      .poll(() => cover.evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBeGreaterThan(0)
  })

  await test.step('a phone is told how to put it on the home screen', async () => {
    const browser = await context.newCDPSession(page)
    const { errors, manifest } = await browser.send('Page.getAppManifest')
    expect(errors).toEqual([])
    expect(manifest).toMatchObject({ startUrl: `${site}/`, scope: `${site}/`, display: 'kStandalone' })
    const forApple = await page
      .locator('link[rel=apple-touch-icon]')
      .evaluate((link: HTMLLinkElement) => link.href)
    const widths = []
    for (const url of [forApple, ...(manifest.icons ?? []).map((icon) => icon.url)]) {
      expect(url).toContain(`${site}/`)
      widths.push((await (await page.request.get(url)).body()).readUInt32BE(16))
    }
    expect(widths).toEqual([180, 192, 512, 512])
  })

  await test.step('a new book appears by itself', async () => {
    await page.getByRole('link', { name: 'Read', exact: true }).first().click()
    await expect(page.getByRole('link', { name: /^Numbered Lamps/ })).toBeVisible()
    const book = epub('Late Arrival', [{ title: 'One', body: '<p>At last.</p>' }])
    write(join(server.home, 'Media', 'Books', 'Late Arrival.epub'), book)
    await library.send('POST', 'scan', {})
    await expect(page.getByRole('link', { name: /^Late Arrival/ })).toBeVisible()
  })

  await test.step('an EPUB, a PDF and a comic open', async () => {
    await page.goto(`${site}/open/${(await library.first('book', 'Numbered Lamps')).id}`)
    expect(await textOnScreen(page)).toContain('Lamp 1.1 ')
    for (const { id } of [await library.first('book', 'Blank Verse'), comic]) {
      await page.goto(`${site}/open/${id}`)
      await expect.poll(() => pagesOnScreen(page), { intervals: [100] }).toEqual([1])
    }
  })

  await test.step('a song plays, and its file is served in ranges', async () => {
    await page.goto(`${site}/titles/${(await library.first('album', 'Levels')).id}`)
    await page.getByRole('main').getByRole('button', { name: 'Play', exact: true }).click()
    await expectPlaying(page.locator('audio'))
    const file = `${site}/stream/files/${(await library.first('track', 'Loud')).files[0].id}`
    const part = await page.request.get(file, { headers: { Range: 'bytes=1-3' } })
    expect([part.status(), await part.text()]).toEqual([206, 'LaC'])
  })

  await test.step('a film plays by HLS, and seeks', async () => {
    await page.goto(`${site}/play/${(await library.first('movie', 'Surround')).id}`)
    const video = page.locator('video')
    await expectPlaying(video)
    await scrub(slider(page), 0.8)
    await expectPlaying(video)
    expect(await timeOf(video)).toBeGreaterThan(79)
    expect(requested.filter((url) => /\/hls\/.*\/\d+$/.test(url))).not.toEqual([])
  })

  await test.step('the headers leave players and passkeys their powers', async () => {
    const needed = ['fullscreen', 'picture-in-picture', 'screen-wake-lock', 'autoplay']
    needed.push('publickey-credentials-get', 'publickey-credentials-create')
    const allowed = await page.evaluate<string[]>('document.featurePolicy.allowedFeatures()')
    expect(allowed).toEqual(expect.arrayContaining(needed))
    expect(allowed).not.toContain('camera')
  })

  await test.step('Settings tells of the proxy', async () => {
    await page.goto(`${site}/settings/network`)
    await expect(page.getByText('through the trusted proxy at 127.0.0.1')).toBeVisible()
    const headings = ['You count as outside the home', 'Public links', 'How Alcove is reached']
    await expect(page.getByRole('main').getByRole('heading', { level: 2 })).toHaveText(headings)
  })

  expect(requested.filter((url) => !url.startsWith(`${site}/`))).toEqual([])

  await test.step('Settings notices a proxy that gives the wrong host', async () => {
    const { settings } = await library.send<Schemas['Network']>('GET', 'network')
    await page.setExtraHTTPHeaders({ 'X-Forwarded-Host': 'nas' })
    await page.goto(`http://${settings.proxy_listen}${basePath}/settings/network`)
    await expect(page.getByText('It takes you to be at http://nas.')).toBeVisible()
  })
})

freshTest('at home, a page finds its sub-path and tells how to set up a proxy', async ({ page, server }) => {
  await server.start('serve', '--base-path', basePath)
  const library = await Library.signIn(server, basePath)
  await page.context().addCookies((await library.api.storageState()).cookies)
  await page.request.get(`${basePath}/`, { headers: { 'X-Forwarded-For': '203.0.113.5' } })

  await page.goto('/settings/network')
  await expect(page.getByRole('heading', { name: 'You are on the computer that runs Alcove' })).toBeVisible()
  await expect(page).toHaveURL(`${basePath}/settings/network`)
  await expect(page.getByText('--proxy-listen 127.0.0.1:7421 --trusted-proxy 127.0.0.1')).toBeVisible()
  await expectAccessible(page)
})
