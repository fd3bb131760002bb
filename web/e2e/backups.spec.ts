import { mkdir, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { Alcove, copyDemo, expect, expectAccessible, freshTest, Library, owner } from './harness'

const passphrase = 'an invented passphrase'

freshTest('a backup is restored during the setup of a second server', async ({ page, server }) => {
  freshTest.slow()
  const books = join(server.home, 'demo', 'Books')
  const share = join(server.home, 'share')
  await copyDemo(join(server.home, 'demo'))
  await mkdir(share)
  await server.start('serve', books)
  const library = await Library.signIn(server)
  const book = await library.first('book')
  await library.setProgress(book.id, { cfi: 'epubcfi(/6/2)', percent: 40 })
  await page.context().addCookies((await library.api.storageState()).cookies)

  await page.goto('/settings/backups')
  await page.getByRole('button', { name: 'Add a destination' }).click()
  await page.getByLabel('Name').fill('Attic')
  await page.getByLabel('Folder on the server').fill(share)
  await page.getByRole('button', { name: 'Test and save' }).click()
  await expect(page.getByText('It will get the next backup.')).toBeVisible()
  await page.getByRole('button', { name: 'Set a passphrase' }).click()
  await page.getByLabel('Passphrase', { exact: true }).fill(passphrase)
  await page.getByLabel('The same again').fill(passphrase)
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByText('Encrypted with a passphrase')).toBeVisible()
  await page.getByRole('button', { name: 'Back up now' }).click()
  await expect(page.getByText('Read back from this server and Attic')).toBeVisible()
  await expectAccessible(page)
  const downloading = page.waitForEvent('download')
  await page.getByRole('button', { name: /^Download the backup/ }).click()
  const file = await (await downloading).path()
  await page.goto('about:blank')
  await server.stop()

  const second = await Alcove.create()
  try {
    const moved = join(second.home, 'Shelves')
    await rename(books, moved)
    await second.start('serve')
    await page.goto(await second.link())
    await page.getByRole('link', { name: 'Restore a backup instead' }).click()
    const choosing = page.waitForEvent('filechooser')
    await page.getByRole('button', { name: 'Upload a backup' }).click()
    await (await choosing).setFiles(file)
    await page.getByLabel('Passphrase').fill(passphrase)
    await page.getByRole('button', { name: 'Open' }).click()
    await expect(page.getByText('1 person (Owner) and 1 library (Books)')).toBeVisible()
    await page.getByLabel(/^New place of .*Books$/).fill(moved)
    await expectAccessible(page)
    await page.getByRole('button', { name: 'Restore' }).click()

    await page.getByRole('link', { name: 'Sign in' }).click()
    await page.getByLabel('Email').fill(owner.email)
    await page.getByLabel('Password').fill(owner.password)
    await page.getByRole('button', { name: 'Sign in', exact: true }).click()
    await expect(page.getByRole('link', { name: 'Home' }).first()).toBeVisible()
    const begun = async () => {
      const { items } = await (await page.request.get(`${second.url}/api/v1/works?type=book`)).json()
      return items.filter(({ progress }) => progress?.percent === 40).map(({ title }) => title)
    }
    await expect.poll(begun).toEqual([book.title])
    await page.goto(`${second.url}/settings/backups`)
    await expect(page.getByRole('heading', { name: 'Everything is back on its title' })).toBeVisible()
  } finally {
    await page.goto('about:blank')
    await second.dispose()
  }
})
