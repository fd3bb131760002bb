import { expect, expectAccessible } from '../harness'
import { expectPlaying, timeOf } from './screen'
import { test } from './shelf'

test('an intro is marked and skipped, and the credits lead to the next episode', async ({
  page,
  library,
}) => {
  const [first, second] = [
    await library.first('episode', 'Bars'),
    await library.first('episode', ({ position }) => position === 2),
  ]
  const mark = (work, kind, start_seconds, end_seconds) =>
    library.send('POST', `files/${work.files[0].id}/segments`, { kind, start_seconds, end_seconds })
  try {
    await mark(first, 'credits', 12, 20)
    await mark(second, 'recap', 0, 9)
    await library.send('PATCH', 'preferences', {
      auto_skip: { intro: false, recap: true, credits: false, advert: false },
    })
    await page.goto(`/play/${first.id}`)
    const video = page.locator('video')
    await expectPlaying(video)
    await page.keyboard.press('Space')
    await page.keyboard.press('0')

    await page.getByRole('button', { name: 'Parts to skip' }).click()
    await page.getByRole('button', { name: 'Mark from 0:00' }).click()
    await page.getByLabel('Until').fill('0:13')
    await page.getByRole('button', { name: 'Save' }).click()
    await expect(page.getByRole('button', { name: /Intro, until 0:13.*Marked by hand/ })).toBeVisible()
    await page.getByRole('button', { name: 'Close' }).click()
    await expect(page.getByRole('dialog')).toBeHidden()
    await expect(page.getByRole('button', { name: 'Skip intro' })).toBeVisible()
    await expectAccessible(page)
    await page.keyboard.press('s')
    await expect.poll(() => timeOf(video)).toBeCloseTo(13, 0)

    await page.getByRole('status').getByRole('button', { name: 'Next episode' }).click()
    await expect(page).toHaveURL(`/play/${second.id}`)
    await expect(page.getByText('Skipped the recap')).toBeVisible()
    await expect.poll(() => timeOf(video)).toBeGreaterThan(8.9)
    await page.getByRole('button', { name: 'Go back' }).click()
    await expect(page.getByRole('button', { name: 'Skip recap' })).toBeVisible()
    expect((await library.progress(first.id)).finished).toBe(true)
  } finally {
    for (const work of [first, second]) {
      const { items } = await library.send('GET', `works/${work.id}/segments`)
      for (const { id } of items) await library.send('DELETE', `segments/${id}`)
    }
  }
})
