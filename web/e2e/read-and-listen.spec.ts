import type { Page } from '@playwright/test'
import type { Schemas } from '../src/api/types'
import { expect, expectAccessible, test } from './harness'
import { bookFrame, choose, textOnScreen, timeOf, turnPage } from './players/screen'

test.use({ viewport: { width: 800, height: 620 } })

/** The sentence that is tinted. */
async function spoken(page: Page): Promise<string> {
  return (await bookFrame(page)).evaluate(() =>
    [...(CSS.highlights.get('spoken') ?? [])].map((range) => String(range)).join(''),
  )
}

test('a story is read to mid-chapter, listened to from there, and read on', async ({ page, library }) => {
  const book = await library.first('book', 'The Lamp at Sorrel Point')
  const items = async <Item>(path: string) => (await library.send<{ items: Item[] }>('GET', path)).items
  const alignment = async () => (await items<Schemas['Alignment']>(`works/${book.id}/alignments`))[0]
  await expect.poll(alignment, { timeout: 60_000, intervals: [200] }).toMatchObject({ method: 'speech' })
  const sentences = (query: string) =>
    alignment().then((found) => items<Schemas['TimedSentence']>(`alignments/${found?.id}/sentences?${query}`))
  const audio = page.locator('audio')

  await page.goto(`/titles/${book.id}`)
  await expect(page.getByRole('region', { name: 'Read and listen' })).toContainText(
    'In step, to the sentence',
  )
  await page.getByRole('button', { name: 'Read', exact: true }).click()
  const midChapter = await turnPage(page, () => page.keyboard.press('ArrowRight'))

  await choose(page, 'Listen', 'Continue listening')
  await expect(page.getByRole('region', { name: 'Player' })).toBeVisible()
  await expect.poll(() => timeOf(audio)).toBeGreaterThan(20)
  await page.getByRole('region', { name: 'Player' }).getByRole('button', { name: 'Pause' }).click()
  await expectAccessible(page)

  // The voice is at the top of that page, as the page itself shows.
  await page.getByRole('button', { name: 'Read along' }).click()
  await expect.poll(() => spoken(page)).not.toBe('')
  const firstTwoSentences = midChapter.split(/(?<=[.?!]”?) /, 2).join(' ')
  expect(firstTwoSentences).toContain((await spoken(page)).split(' ').at(-1))
  await expectAccessible(page)

  await (await bookFrame(page)).getByText('She turned to look').click({ position: { x: 60, y: 8 } })
  await expect.poll(() => spoken(page)).toBe('She turned to look at the place.')

  const later = (await sentences(`at=${(await timeOf(audio)) + 100}&limit=1`))[0]
  await audio.evaluate(
    (element: HTMLAudioElement, second) => {
      element.currentTime = second
    },
    (later?.start_seconds ?? 0) + 0.2,
  )
  await expect.poll(() => textOnScreen(page)).not.toContain('She turned to look')
  const reached = await spoken(page)
  await page.getByRole('button', { name: 'Stop reading along' }).click()
  await page.keyboard.press('Escape')

  await page.getByRole('region', { name: 'Player' }).getByRole('button', { name: 'Continue reading' }).click()
  expect(reached).not.toBe('')
  expect(await textOnScreen(page)).toContain(reached.split(' ', 3).join(' '))
})
