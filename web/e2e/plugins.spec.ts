// The example plugin, from its author's folder to its removal.
import { copyFile, mkdir, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from './harness'
import { findTool } from './harness/programs'

test('the example is installed, approved, seen on a cover and on Home, and removed without trace', async ({
  page,
  server,
  library,
}) => {
  const [folder, file] = [join(server.home, 'pick-of-the-day'), join(server.home, 'pick.alcove-plugin')]
  await mkdir(folder)
  await copyFile('../examples/pick-of-the-day/manifest.json', join(folder, 'manifest.json'))
  await copyFile(findTool('pick-of-the-day.wasm'), join(folder, 'plugin.wasm'))
  await server.run('plugin', 'pack', folder, '--output', file)

  const filesIn = (path: string) => readdir(join(server.dataFolder, path)).catch(() => [])
  const traces = async () => ({
    hero: (await library.send<{ hero: unknown }>('GET', 'home')).hero,
    works: await library.works(),
    plugins: await library.send('GET', 'plugins'),
    hasTask: JSON.stringify(await library.send('GET', 'system/scheduled-tasks')).includes('Pick a title'),
    files: [await filesIn('plugins'), await filesIn('cache/plugins')],
  })
  const picked = async () => (await library.works()).find(({ badge }) => badge)
  const before = await traces()

  await page.goto('/settings/plugins')
  const choosing = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Install from a file' }).click()
  await (await choosing).setFiles(file)
  await expect(page.getByRole('heading', { name: 'Pick of the day' })).toBeVisible()
  // The albums all fit on one screen, and no other title shares a name with one.
  await library.send('PATCH', 'plugins/org.example.pick-of-the-day', { settings: { type: 'album' } })
  await page.getByRole('button', { name: 'Switch on' }).click()
  await expect(page.getByRole('dialog').getByText('Show badges, lines and Home slides')).toBeVisible()
  await page.getByRole('button', { name: 'Approve' }).click()
  await expect(page.getByRole('button', { name: 'Switch off' })).toBeVisible()
  const itsPage = page.url()

  // Its first run compiles it.
  await expect.poll(picked, { timeout: 60_000, intervals: [250] }).toBeTruthy()
  const { title } = await picked()
  expect(await traces()).toMatchObject({ hasTask: true, files: [[expect.anything()], [expect.anything()]] })
  await page.goto('/')
  const hero = page.getByRole('region', { name: 'Featured' })
  await hero.getByRole('button', { name: `Feature ${title}`, exact: true }).click()
  await expect(hero.getByRole('heading', { name: title })).toBeVisible()
  await expect(hero.getByText('From Pick of the day')).toBeVisible()
  await expect(hero.getByText('Picked from your shelves for today.')).toBeVisible()
  const listen = page.getByRole('link', { name: 'Listen', exact: true }).first()
  const tile = page.getByRole('main').getByRole('link', { name: title })
  await listen.click()
  await expect(hero).toHaveCount(0)
  await expect(tile.getByText("Today's pick").first()).toBeVisible()

  await page.goto(itsPage)
  await page.getByRole('button', { name: 'Remove' }).click()
  await page.getByRole('alertdialog').getByRole('button', { name: 'Remove' }).click()
  await expect(page.getByRole('button', { name: 'Install from a file' })).toBeVisible()
  await expect(page.getByRole('link', { name: 'Pick of the day' })).toHaveCount(0)
  expect(await traces()).toEqual(before)
  await listen.click()
  await expect(tile.first()).toBeVisible()
  await expect(page.getByText("Today's pick")).toHaveCount(0)
})
