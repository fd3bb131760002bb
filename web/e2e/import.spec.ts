// The Import folder, uploads into it through a proxy that caps requests, and a merge of two folders.
import { once } from 'node:events'
import { appendFile, mkdir, readdir, rename, stat, writeFile } from 'node:fs/promises'
import { createServer, request } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { albumTitle, writeAlbums } from './albums'
import { expect, expectAccessible, testServing } from './harness'

/** It stands for a proxy's 100 MB. */
const cap = 1_000_000

const test = testServing(async (server) => {
  await writeAlbums(join(server.home, 'Music'), 1, 1)
  await writeAlbums(join(server.home, 'Old drive'), 2, 2)
  await mkdir(join(server.home, 'Inbox'))
  await server.start('serve', join(server.home, 'Music'), join(server.home, 'Old drive'), '--kind', 'music')
})

test('files are uploaded, imported or held with a reason, and a folder is merged', async ({
  page,
  server,
  library,
}) => {
  const music = join(server.home, 'Music')
  const folder = (await library.send('GET', 'folders')).items.find(({ path }) => path.endsWith('Music'))
  await library.send('PATCH', `organise/folders/${folder.id}`, { managed: true })
  let refused = 0
  const proxy = createServer((asked, reply) => {
    if (Number(asked.headers['content-length']) > cap) {
      refused++
      asked.resume().on('end', () => reply.writeHead(413).end())
      return
    }
    const passed = request(
      `${server.url}${asked.url}`,
      { method: asked.method, headers: asked.headers },
      (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
    )
    asked.pipe(passed.on('error', () => reply.destroy()))
  }).listen(0, '127.0.0.1')
  await once(proxy.unref(), 'listening')

  await page.goto(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}/settings/import`)
  await page.getByRole('button', { name: 'Choose an Import folder' }).click()
  await page.getByRole('button', { name: 'Inbox' }).click()
  await expect(page.getByLabel('Folder on the server')).toHaveValue(/Inbox$/)
  await page.getByRole('button', { name: 'Import from this folder' }).click()
  await expect(page.getByText('Nothing is waiting.')).toBeVisible()

  const sent = join(server.home, 'Sent')
  const [song, nameless] = await writeAlbums(sent, 3, 4)
  await appendFile(song, Buffer.alloc(1.6 * cap))
  await page.getByLabel('Folder to upload').setInputFiles(join(song, '..'))
  await writeFile(join(sent, 'broken.epub'), 'PK\x03\x04 and no more')
  await rename(nameless, join(sent, 'track07.wav'))
  await page
    .getByLabel('Files to upload')
    .setInputFiles([join(sent, 'broken.epub'), join(sent, 'track07.wav')])
  await expect(page.getByRole('region', { name: 'Uploads' })).toContainText('3 sent to the Import folder')
  await page.getByRole('button', { name: 'Close uploads' }).click()
  expect(refused).toBeGreaterThan(0)

  const present = page.getByRole('list', { name: 'Files in the Import folder' })
  const imported = page.getByRole('list', { name: 'Imported files' })
  await expect(imported).toContainText(albumTitle(3), { timeout: 30_000 })
  await expect(present.getByRole('listitem')).toHaveText(
    [/broken.epub.*Not imported/, /track07.wav.*Needs your choice/],
    { timeout: 30_000 },
  )
  await expectAccessible(page)
  await present.getByRole('button', { name: 'Choose a library…' }).click()
  await page.getByRole('button', { name: 'Import', exact: true }).click()
  await expect(imported).toContainText('track07.wav')
  const { destination } = (await library.send('GET', 'import-folder/files?list=left')).items.at(-1)
  expect((await stat(destination)).size).toBe((await stat(song)).size)

  await page.goto('/settings')
  await page.getByRole('button', { name: /Actions for .*Old drive/ }).click()
  await page.getByRole('menuitem', { name: 'Merge into another folder…' }).click()
  await expect(page.getByRole('list', { name: 'What goes where' })).toContainText(albumTitle(2))
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Copy the files' }).click()
  await expect(page.getByRole('dialog')).toContainText('1 file copied.')
  await expect(page.getByRole('link', { name: 'Export as CSV' })).toBeVisible()
  expect(await readdir(join(music, 'Invented Band'))).toContain(albumTitle(2))
  proxy.close()
})
