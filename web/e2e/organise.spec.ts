import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { writeAlbums } from './albums'
import { expect, expectAccessible, testServing } from './harness'

const test = testServing(async (server) => {
  await writeAlbums(join(server.home, 'Music'), 1, 2)
  await server.start('serve', join(server.home, 'Music'))
})

test('a folder is switched to managed, previewed, organised and put back', async ({
  page,
  server,
  library,
}) => {
  await library.scanned()
  const onDisk = async () => (await readdir(join(server.home, 'Music'), { recursive: true })).sort()
  const before = await onDisk()
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click()

  await page.goto('/settings/organise')
  const folder = page.getByRole('link', { name: /Read-only/ })
  await expect(folder).toBeVisible()
  await expectAccessible(page)
  await folder.click()
  await page.getByText('Switching this on moves nothing').click()

  const template = page.getByLabel('Template for Music')
  await template.fill('{Album}/{Titel}')
  await expect(page.getByRole('alert')).toContainText('{Titel} is not a token')
  await template.fill('{AlbumArtist} - {Album}/{TrackNumber} {Title}')
  const moved = 'Invented Band - Sketchbook 001/01 Opening.wav'
  await expect(page.getByRole('list', { name: 'Examples' })).toContainText(moved)
  await expectAccessible(page)

  await press('Preview every move')
  await expect(page.getByRole('region', { name: 'Every file' })).toContainText(moved)
  await expectAccessible(page)
  expect(await onDisk()).toEqual(before)

  await press('Organise 2 files')
  await expect(page.getByText('2 files moved')).toBeVisible()
  expect(await onDisk()).toContain(moved)
  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Export as CSV' }).click()
  expect((await download).suggestedFilename()).toBe('Ledger.csv')

  await press('Undo…')
  await press('Put back')
  await expect(page.getByText('2 files put back')).toBeVisible()
  expect(await onDisk()).toEqual(before)
})
