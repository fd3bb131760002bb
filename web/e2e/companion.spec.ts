import type { Page } from '@playwright/test'
import { expect, expectAccessible, inAnotherBrowser, phone, test } from './harness'

const characters = ['Edda', 'Pim', 'Josiah', 'Hannah', 'Lowen', 'Ysolde']
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const video = (page: Page) =>
  page.locator('video').evaluate(({ currentTime, paused }: HTMLVideoElement) => ({ currentTime, paused }))

/** The second at which each character is first named, read from the subtitles that the player is given. */
function firstMentions(vtt: string): Record<string, number> {
  const cues = [...vtt.matchAll(/^00:00:([\d.]+) --> .*\n(.*)/gm)]
  return Object.fromEntries(
    characters.map((name) => [name, Number(cues.find(([, , text]) => text?.includes(name))?.[1])]),
  )
}

test('a second browser follows a film, and names nobody before the subtitles do', async ({
  page,
  library,
}) => {
  const film = await library.first('movie', 'The Lamp at Sorrel Point')
  const subtitles = await library.api.get(`/stream/text-tracks/${film.files[0]?.text_tracks[0]?.id}`)
  const namedAt = firstMentions(await subtitles.text())
  const namedBy = (second: number) => characters.filter((name) => namedAt[name] <= second)
  const namedIn = (text: string) => characters.filter((name) => text.includes(name))
  expect(namedBy(60)).toEqual(characters)

  // The pages of earlier tests were closed too abruptly to say so.
  for (const { id } of (await library.send('GET', 'players')).items)
    await library.send('DELETE', `players/${id}`)
  await expect.poll(() => library.send('GET', 'search/lines?q=oil')).toHaveProperty('items.0')
  await page.goto('/search?q=about+the+oil')
  await page.getByRole('region', { name: 'Spoken lines' }).getByRole('link').click()
  await expect.poll(async () => (await video(page)).currentTime).toBeGreaterThan(namedAt.Edda - 1)

  await inAnotherBrowser(page, async (second) => {
    // Each reply is held against the film's own clock, as it stands when that reply has come.
    const early: string[] = []
    let isWatching = true
    second.on('response', async (response) => {
      if (!response.url().includes('/companions/') || response.status() !== 200) return
      const told = await response.text().catch(() => '')
      const now = await video(page).catch(() => undefined)
      if (isWatching && now) early.push(...namedIn(told).filter((name) => namedAt[name] > now.currentTime))
    })
    await second.setViewportSize(phone.viewport)
    await second.goto('/companion')
    await button(second, 'Pause').click()
    await expect.poll(async () => (await video(page)).paused).toBe(true)

    const shown = async () => namedIn((await second.getByRole('main').textContent()) ?? '')
    // The film goes to just before a name, and will stop just after it.
    await page.locator('video').evaluate((element: HTMLVideoElement, at) => {
      element.currentTime = at - 0.5
      element.ontimeupdate = () => {
        if (element.currentTime < at) return
        element.ontimeupdate = null
        element.pause()
      }
    }, namedAt.Lowen)
    await expect.poll(shown).toEqual(['Edda', 'Pim', 'Josiah', 'Hannah'])
    await expectAccessible(second)

    await button(second, 'Play').click()
    const latest = second.getByRole('region', { name: 'Just named' })
    await expect(latest).toContainText('Mother of Edda Marrack')
    await expect(latest.getByRole('heading')).toHaveText('Lowen Crake')
    expect(early).toEqual([])
    isWatching = false

    await button(second, 'Continue here').click()
    await expect.poll(async () => (await video(second)).currentTime).toBeGreaterThan(namedAt.Lowen)
    await second.mouse.move(200, 200)
    await button(second, 'Companion and other devices').click()
    await second
      .getByRole('dialog')
      .getByRole('button', { name: /Paused/ })
      .click()
    await expect.poll(async () => (await video(page)).paused).toBe(false)
    await expect.poll(async () => (await video(second)).paused).toBe(true)
  })
})
