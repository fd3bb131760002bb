// Deleting and bringing back, a failure and its retry, and changing what a folder is.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { albumTitle, writeAlbums } from './albums'
import { expect, expectAccessible, Library, freshTest as test } from './harness'

test('a title is deleted and restored, and a folder becomes another kind', async ({ page, server }) => {
  const [music, tapes] = [join(server.home, 'Music'), join(server.home, 'Tapes')]
  const [song] = await writeAlbums(music, 1, 2)
  const [tape] = await writeAlbums(tapes, 3, 4)
  await server.start('serve', music, tapes, '--kind', 'music')
  const library = await Library.signIn(server)
  await page.context().addCookies((await library.api.storageState()).cookies)
  const { items: folders } = await library.send('GET', 'folders')
  const manage = (managed) => library.send('PATCH', `organise/folders/${folders[0].id}`, { managed })
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click()
  const go = (name: string) => page.getByRole('link', { name, exact: true }).click()
  await manage(true)

  for (const [number, fate] of [
    [1, 'To the recycle bin'],
    [3, 'Staying on the drive'],
  ] as const) {
    await page.goto(`/titles/${(await library.first('album', albumTitle(number))).id}`)
    await press('More')
    await page.getByRole('menuitem', { name: 'Delete…' }).click()
    await expect(page.getByRole('region', { name: fate })).toContainText('01 - Opening.wav')
    if (number === 1) await expectAccessible(page)
    await press('Delete')
    await expect(page).toHaveURL(/\/listen$/)
  }
  await expect.poll(() => [song, tape].map(existsSync)).toEqual([false, true])

  await page.goto('/settings/recycle-bin')
  await manage(false)
  await press(`Restore ${albumTitle(1)}`)
  await expect(page.getByRole('link', { name: 'See why, and retry' })).toBeVisible()
  await expectAccessible(page)
  await press(`Add back ${albumTitle(3)}`)
  await go('See why, and retry')
  await expect(page.getByRole('region', { name: 'Failed' })).toContainText('That folder is read-only')
  await expectAccessible(page)
  await manage(true)
  await press('Retry')
  await expect(page.getByRole('region', { name: 'Finished' })).toContainText('Its files are back.')
  await expect.poll(async () => (await library.works({ type: 'album' })).length).toBe(4)

  await go('Libraries')
  await press(`Actions for ${folders[1].path}`)
  await page.getByRole('menuitem', { name: 'Change what it is…' }).click()
  await page.getByLabel('What it holds').selectOption('Audiobooks')
  await expect(page.getByRole('dialog')).toContainText('2 files join a new library, Audiobooks')
  await expectAccessible(page)
  await press('Change folder')
  await expect(page.getByRole('dialog')).toContainText('Files now in Audiobooks: 2.')
  await press('Done')
  await expect(page.getByRole('heading', { name: 'Audiobooks' })).toBeVisible()
})
