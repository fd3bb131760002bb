import { existsSync } from 'node:fs'
import { rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { albumTitle, writeAlbums } from './albums'
import { expect, expectAccessible, Library, owner, freshTest as test } from './harness'
import { encode } from './players/shelf'

async function signIn(page, password = owner.password) {
  await page.getByLabel('Email').fill(owner.email)
  await page.getByLabel('Password').fill(password)
  await page.getByRole('button', { name: 'Sign in' }).click()
}

test('setup asks again for a wrong code, and may end with an empty library', async ({ page, server }) => {
  await server.start('serve')
  await page.goto('/watch')
  await expect(page.getByLabel('Setup code')).toHaveAccessibleDescription(/alcove admin setup-code/)

  await page.goto('/setup?code=WRONG234')
  await page.getByLabel('Your name').fill(owner.name)
  await page.getByLabel('Email').fill(owner.email)
  await page.getByLabel('Password').fill(owner.password)
  await page.getByRole('button', { name: 'Create account' }).click()
  await expect(page.getByRole('alert')).toBeVisible()
  await page.getByLabel('Setup code').fill(new URL(await server.link()).searchParams.get('code'))
  await page.getByRole('button', { name: 'Create account' }).click()

  await page.getByRole('link', { name: 'Skip for now' }).click()
  await expect(page.getByRole('heading', { name: 'Your shelves are waiting' })).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('link', { name: 'Add a folder' }).click()
  await expect(page.getByRole('heading', { name: 'No folders yet' })).toBeVisible()
})

test('signing in leads to the page that was asked for, and signing out ends it', async ({ page, server }) => {
  await server.start('serve')
  await Library.signIn(server)
  await page.goto('/sign-in?token=out-of-date')
  await expect(page.getByRole('alert')).toBeVisible()

  await page.goto('/search?q=tide')
  await signIn(page, 'not the password at all')
  await expect(page.getByRole('alert')).toBeVisible()
  await signIn(page)
  await expect(page).toHaveURL('/search?q=tide')
  await expect(page.getByRole('heading', { name: 'Nothing found' })).toBeVisible()

  await page.context().clearCookies()
  await page.getByRole('link', { name: 'Collections' }).click()
  await signIn(page)
  await expect(page).toHaveURL('/collections')

  await page.getByRole('button', { name: /^Account/ }).click()
  await page.getByRole('menuitem', { name: 'Sign out' }).click()
  await expect(page).toHaveURL('/sign-in')
  expect((await page.request.get('/api/v1/session')).status()).toBe(401)
})

test('a folder is added, renamed, scanned and removed, and its files stay', async ({ page, server }) => {
  const music = join(server.home, 'Music')
  const songs = await writeAlbums(music, 1, 2)
  await writeFile(join(music, 'empty.mp3'), '')
  await server.start('serve')
  const library = await Library.signIn(server)
  await page.goto('/settings')
  await signIn(page)

  await test.step('add it with the picker', async () => {
    await page.getByRole('button', { name: 'Add a folder' }).click()
    await page.getByRole('button', { name: /^Music/ }).click()
    await expect(page.getByLabel('What it holds')).toHaveValue('music')
    await page.getByLabel('Folder on the server').fill(join(music, 'absent'))
    await page.getByRole('button', { name: 'Add this folder' }).click()
    await expect(page.getByRole('alert')).toContainText('absent')
    await page.getByLabel('Folder on the server').fill(music)
    await page.keyboard.press('Enter')
    await expect(page.getByRole('button', { name: 'Invented Band' })).toBeVisible()
    await page.getByRole('button', { name: 'Add this folder' }).click()
    await expect(page.getByText('2 titles')).toBeVisible()
  })

  await test.step('see which file could not be read, and why', async () => {
    await page.getByRole('link', { name: 'Problems 1' }).click()
    await expect(page.getByRole('region', { name: 'Problem files' })).toContainText(/empty\.mp3.*it is empty/)
    await expectAccessible(page)
    await page.goBack()
  })

  await test.step('rename its library, and scan now', async () => {
    await page.getByRole('button', { name: 'Rename Music' }).click()
    await page.getByLabel('Name', { exact: true }).fill('Records')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('heading', { name: 'Records' })).toBeVisible()
    await writeAlbums(music, 3, 3)
    await page.getByRole('button', { name: 'Scan now' }).click()
    await expect(page.getByText('3 titles')).toBeVisible()
  })

  await test.step('an open grid follows a scan that someone else started', async () => {
    await page.getByRole('link', { name: 'Listen' }).click()
    await expect(page.getByRole('link', { name: albumTitle(3) })).toBeVisible()
    await writeAlbums(music, 4, 4)
    await library.send('POST', 'scan', {})
    await expect(page.getByRole('link', { name: albumTitle(4) })).toBeVisible()
    await page.goBack()
  })

  const act = async (action: string) => {
    await page.getByRole('button', { name: `Actions for ${music}` }).click()
    await page.getByRole('menuitem', { name: action }).click()
  }

  await test.step('a file that has gone is waited for', async () => {
    await rm(join(music, 'Invented Band', albumTitle(4)), { recursive: true })
    await act('Scan this folder')
    await expect(page.getByText(/1 file is gone.*90 days/)).toBeVisible()
    await page.getByRole('link', { name: 'Missing 1' }).click()
    await expect(page.getByRole('region', { name: 'Missing files' })).toContainText(albumTitle(4))
    await page.goBack()
  })

  await test.step('an unplugged drive is named as such, here and on its titles', async () => {
    await rename(music, `${music}-away`)
    await act('Scan this folder')
    await expect(page.getByText('Drive offline')).toBeVisible()
    await expect(page.getByRole('status')).toHaveText('1 folder offline')
    await page.getByRole('link', { name: 'Records' }).click()
    await page.getByRole('link', { name: albumTitle(1) }).click()
    await expect(page.getByText('Drive offline')).toBeVisible()
    await expect(page.getByRole('button', { name: 'Play', exact: true })).toBeDisabled()
    await rename(`${music}-away`, music)
    await page.goto('/settings')
  })

  await test.step('remove it, after being told what goes', async () => {
    await act('Remove from Alcove')
    await expect(page.getByRole('alertdialog')).toContainText('everyone’s progress')
    await expect(page.getByRole('alertdialog')).toContainText('No file is touched')
    await page.getByRole('button', { name: 'Remove folder' }).click()
    await expect(page.getByRole('heading', { name: 'No folders yet' })).toBeVisible()
    await expect.poll(() => library.works()).toEqual([])
    expect(songs.filter(existsSync)).toEqual(songs)
  })
})

test('without ffmpeg, Tools says what is waiting and how to install it', async ({ page, server }) => {
  const films = join(server.home, 'Movies')
  encode(join(films, 'Flash Flood (2006).flv'), 1, '-an')
  server.searchPath = ''
  await server.start('serve', films)
  const library = await Library.signIn(server)
  await page.goto('/settings/tools')
  await signIn(page)
  const tools = page.getByRole('region', { name: 'Media tools' })
  await expect(tools).toContainText('Not installed · 1 file waiting')
  await expect(tools).toContainText('apt install ffmpeg')
  await expectAccessible(page)

  await page.goto(`/titles/${(await library.first('movie')).id}`)
  await expect(page.getByRole('list', { name: 'Files' })).toContainText('Waiting for media tools')
})
