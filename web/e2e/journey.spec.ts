import { join } from 'node:path'
import { copyDemo, expect, Library, owner, freshTest as test } from './harness'
import { expectPlaying, scrub, slider, textOnScreen, timeOf, turnPage } from './players/screen'

test('from the setup link to resuming after a restart', async ({ page, server }) => {
  test.setTimeout(300_000)
  const library = new Library(page.request)
  const action = (name: string) => page.getByRole('main').getByRole('button', { name, exact: true })

  async function find(group: string, title: string) {
    await page.getByRole('link', { name: 'Search', exact: true }).click()
    await page.getByRole('searchbox', { name: 'Search your library' }).fill(title.toLowerCase())
    await page.getByRole('region', { name: group }).getByRole('link', { name: title }).first().click()
  }

  await test.step('create the account and add a folder', async () => {
    await copyDemo(join(server.home, 'Media'))
    await server.start('serve')
    await page.goto(await server.link())
    await page.getByLabel('Your name').fill(owner.name)
    await page.getByLabel('Email').fill(owner.email)
    await page.getByLabel('Password', { exact: true }).fill(owner.password)
    await page.getByRole('button', { name: 'Create account' }).click()

    await page.getByRole('list', { name: 'Folders inside' }).getByRole('button', { name: 'Media' }).click()
    await expect(page.getByLabel('Folder on the server')).toHaveValue(/Media$/)
    await page.getByRole('button', { name: 'Add this folder' }).click()
    await expect(page.getByText('Up to date')).toBeVisible({ timeout: 120_000 })
    await page.getByRole('link', { name: 'Go to your library' }).click()
  })

  const track = await library.first('track')
  const film = await library.first('movie')
  const book = await library.first('book', ({ files }) => files[0].container === 'epub')
  const [audio, video] = [page.locator('audio'), page.locator('video')]

  await test.step('find a track, play it and seek', async () => {
    await find('Songs', track.title)
    await page.getByRole('button', { name: `Play ${track.title}` }).click()
    await expectPlaying(audio)
    await page.getByRole('region', { name: 'Player' }).getByRole('button', { name: 'Pause' }).click()
    await scrub(slider(page), 0.5)
    await expect.poll(() => timeOf(audio)).toBeCloseTo((track.duration_seconds ?? 0) / 2, 0)
  })

  const stoppedAt = await test.step('find a film, play it and seek', async () => {
    await find('Films', film.title)
    await action('Play').click()
    await expectPlaying(video)
    await page.keyboard.press('k')
    await scrub(slider(page), 0.5)
    await expect.poll(() => timeOf(video)).toBeCloseTo((film.duration_seconds ?? 0) / 2, 0)
    const time = await timeOf(video)
    await action('Back').click()
    return time
  })

  const lastRead = await test.step('find a book and read a few pages', async () => {
    await find('Books', book.title)
    await action('Read').click()
    await turnPage(page, () => page.keyboard.press('ArrowRight'))
    const text = await turnPage(page, () => page.keyboard.press('ArrowRight'))
    expect(text.length).toBeGreaterThan(100)
    await action('Back').click()
    await expect(action('Continue reading')).toBeVisible()
    return text
  })

  await server.restart()

  await test.step('resume the film', async () => {
    await page.goto('/')
    await find('Films', film.title)
    await action('Resume').click()
    await expectPlaying(video)
    const playedFrom = await video.evaluate(({ played }: HTMLMediaElement) => played.start(played.length - 1))
    expect(playedFrom).toBeCloseTo(stoppedAt, 0)
  })

  await test.step('resume the book', async () => {
    await page.goto('/')
    await find('Books', book.title)
    await action('Continue reading').click()
    expect(await textOnScreen(page)).toBe(lastRead)
  })
})
