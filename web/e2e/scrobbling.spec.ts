// The real player and the ListenBrainz plugin, with a stand-in for the service on loopback. The songs are invented.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdir } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, expectAccessible, testServing } from './harness'

const songs = ['Shingle', 'Wrack']

const test = testServing(async (server) => {
  const folder = join(server.home, 'Music')
  await mkdir(folder)
  await promisify(execFile)('ffmpeg', [
    ...['-v', 'error', '-f', 'lavfi', '-i', 'sine=d=1.5'],
    ...songs.flatMap((title, index) => [
      ...[`title=${title}`, `track=${index + 1}`, 'artist=The Herons', 'album=Low Tide'].flatMap((tag) => [
        '-metadata',
        tag,
      ]),
      join(folder, `${title}.flac`),
    ]),
  ])
  await server.start('serve', '--allow-loopback-receivers', folder)
})

test('songs played while ListenBrainz is down arrive after a restart', async ({ page, server, library }) => {
  const listens: string[] = []
  let down = false
  const service = createServer(async (request, response) => {
    const body = (await request.toArray()).join('')
    if (down) response.statusCode = 503
    else if (body) listens.push(JSON.parse(body).payload[0].track_metadata.track_name)
    response.end(
      JSON.stringify({ valid: request.headers.authorization === 'Token right', user_name: 'heron' }),
    )
  }).listen(0, '127.0.0.1')
  service.unref()
  await once(service, 'listening')
  const host = `127.0.0.1:${(service.address() as AddressInfo).port}`
  await library.send('PATCH', 'plugins/alcove.listenbrainz', {
    on: true,
    settings: { server: `http://${host}`, playing_now: false },
  })

  await page.goto('/settings/plugins/alcove.listenbrainz')
  await page.getByRole('main').getByRole('link', { name: 'Yours' }).click()
  await page.getByRole('button', { name: 'Connect ListenBrainz' }).click()
  await expect(page.getByRole('dialog')).toContainText(host)
  await page.getByLabel('User token').fill('wrong')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('did not accept that')
  await expectAccessible(page)
  await page.getByLabel('User token').fill('right')
  await page.keyboard.press('Enter')
  await expect(page.getByText('Connected as heron')).toBeVisible()

  down = true
  await page.goto(`/titles/${(await library.first('album')).id}`)
  await page.getByRole('main').getByRole('button', { name: /^Play/ }).first().click()
  await expect
    .poll(() => library.send('GET', 'plugin-connections'), { intervals: [200] })
    .toMatchObject({ items: [{ waiting: 2 }] })
  await page.goto('/you/connections')
  await expect(page.getByText('Its service could not be reached.')).toBeVisible()

  down = false
  await server.restart()
  await expect.poll(() => listens, { intervals: [200] }).toEqual(songs)
})
