// Every title, name and picture here is invented, and so is the stash-box server, which is played on loopback.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, Library, freshTest as test } from './harness'

const pin = '2468'

function ffmpeg(source: string, options: string, path: string) {
  return promisify(execFile)('ffmpeg', [
    '-v',
    'error',
    '-f',
    'lavfi',
    '-i',
    source,
    ...options.split(' '),
    path,
  ])
}

async function startStashBox(cover: Buffer) {
  const box = createServer(async (request, response) => {
    if (request.method === 'GET') return void response.end(cover)
    const { query, variables } = JSON.parse(Buffer.concat(await request.toArray()).toString())
    const scene = {
      id: 'one',
      title: 'Kites at Noon',
      details: 'An invented afternoon on the dunes.',
      release_date: '2019-06-02',
      images: [{ url: `${address}/cover.jpg` }],
      studio: { name: 'Dune Films' },
      tags: [{ name: 'Wind' }],
      performers: [{ performer: { name: 'Wren Hale' } }],
    }
    const searched = variables.term === 'noon' ? [scene] : []
    response.end(JSON.stringify({ data: { found: query.includes('findScene(') ? scene : searched } }))
  })
  await once(box.listen(0, '127.0.0.1').unref(), 'listening')
  const address = `http://127.0.0.1:${(box.address() as AddressInfo).port}`
  return `${address}/graphql`
}

async function unlock(page: Page) {
  await page.getByLabel('PIN', { exact: true }).fill(pin)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { name: 'Vault', exact: true })).toBeVisible()
}

test('the Vault is made, unlocked, identified, played, and leaves nothing when it locks', async ({
  page,
  server,
  context,
}) => {
  const folder = join(server.home, 'Private')
  await mkdir(folder)
  await Promise.all([
    ffmpeg(
      'gradients=size=320x180:rate=5:duration=60:seed=3',
      '-c:v libx264 -preset ultrafast -pix_fmt yuv420p',
      join(folder, 'Paper Kites.mp4'),
    ),
    ffmpeg('gradients=size=640x360:seed=8', '-frames:v 1', join(server.home, 'cover.jpg')),
    server.start('serve'),
  ])
  const endpoint = await startStashBox(await readFile(join(server.home, 'cover.jpg')))
  const library = await Library.signIn(server)
  const { profile } = await library.send<{ profile: { id: string } }>('GET', 'session')
  await library.send('PUT', `profiles/${profile.id}/pin`, { pin })
  await library.send('PATCH', 'lookups', { enabled: true })
  await context.addCookies((await library.api.storageState()).cookies)
  await page.clock.install()
  const press = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).click()

  await test.step('with no mode there is no such page, until Settings gives one', async () => {
    await page.goto('/vault')
    await expect(page.getByRole('heading', { name: 'There is no such page' })).toBeVisible()
    await page.goto('/settings/vault')
    await press('Change for Owner')
    await page.getByLabel('Way in').selectOption('pin')
    await page.getByLabel('Lock when left alone').selectOption('5')
    await press('Save')
    await page.getByRole('link', { name: 'Go to the Vault' }).click()
    await unlock(page)
  })

  await test.step('a library and its server are added from inside', async () => {
    await page.getByRole('link', { name: 'Choose a folder' }).click()
    await press('Add a folder')
    await press('Private')
    await page.getByLabel(/Only adults/).check()
    await press('Add this folder')
    await press('Add a server')
    await page.getByLabel('Name').fill('Invented Box')
    await page.getByLabel('Address').fill(endpoint)
    await page.getByLabel('API key').fill('invented-key')
    await press('Save')
    await press('Change Adult')
    await page.getByLabel('Look it up on').selectOption('Invented Box')
    await press('Save')
    await expect(page.getByText('1 title · looked up on Invented Box')).toBeVisible()
  })

  await test.step('Identify takes the ticked fields', async () => {
    await page.getByRole('link', { name: 'Titles' }).click()
    await page.getByRole('link', { name: /Paper Kites/ }).click()
    await press('More')
    await page.getByRole('menuitem', { name: 'Identify…' }).click()
    await page.getByLabel('Title, code or performer').fill('noon')
    await press('Search')
    await press(/Kites at Noon/)
    await page.getByRole('checkbox', { name: /^Description/ }).uncheck()
    await press('Use this record')
    await expect(page.getByRole('heading', { name: 'Kites at Noon' })).toBeVisible()
    await expect(page.getByRole('link', { name: /Wren Hale/ })).toBeVisible()
    await expect(page.getByText('An invented afternoon')).toHaveCount(0)
    await expectAccessible(page)
  })

  await test.step('playing keeps it open, and being left alone locks every tab', async () => {
    await press('Play')
    const video = page.locator('video')
    await expect.poll(() => video.evaluate((media: HTMLVideoElement) => media.currentTime)).toBeGreaterThan(0)
    await Promise.all([page.waitForResponse('**/session/vault/heartbeat'), page.clock.fastForward('00:21')])
    expect(await page.evaluate(() => [document.title, navigator.mediaSession.metadata?.title])).toEqual([
      'Alcove',
      'Alcove',
    ])
    await video.evaluate((media: HTMLVideoElement) => media.pause())
    const other = await context.newPage()
    await other.goto('/vault')
    await expect(other.getByText('Kites at Noon')).toBeVisible()

    await page.clock.fastForward('05:30')
    for (const tab of [page, other]) {
      await expect(tab).toHaveURL('/')
      await expect(tab.getByRole('button', { name: 'Account: Owner' })).toBeVisible()
      expect(await tab.content()).not.toMatch(/Kites|Wren|stream\/artwork/)
    }
    expect(await page.evaluate(() => ({ ...localStorage }))).toEqual({})
    await page.goBack()
    await expect(page.getByRole('heading', { name: 'The Vault is locked' })).toBeVisible()
  })
})
