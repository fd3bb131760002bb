import { createHash } from 'node:crypto'
import { expect } from '../harness'
import { textOnScreen, turnPage } from './screen'
import { test } from './shelf'

const md5 = (text: string) => createHash('md5').update(text).digest('hex')

test('KOReader and the browser open on the same paragraph', async ({ page, library, request }) => {
  const book = await library.first('book', 'Numbered Lamps')
  const app = await library.send<{ user: string; password: string }>('POST', 'app-passwords', {
    label: 'Kobo',
  })
  const headers = { 'x-auth-user': app.user, 'x-auth-key': md5(app.password) }
  const document = md5('Numbered Lamps.epub')
  const pull = async () => (await request.get(`/kosync/syncs/progress/${document}`, { headers })).json()

  // By its percentage alone, this place would open several pages earlier.
  const progress = '/body/DocFragment[2]/body/p[25]/text().0'
  const data = { document, progress, percentage: 0.34, device: 'Kobo', device_id: 'kobo' }
  // The book is matched once the job that follows the scan has run.
  await expect(async () => {
    await expect(await request.put('/kosync/syncs/progress', { headers, data })).toBeOK()
    expect((await library.progress(book.id)).cfi).toBeTruthy()
  }).toPass({ intervals: [100], timeout: 30_000 })
  await page.goto(`/open/${book.id}`)
  expect(await textOnScreen(page)).toContain('Lamp 2.145 ')
  expect(await pull()).toMatchObject({ progress, device: 'Kobo' })

  const shown = await turnPage(page, () => page.keyboard.press('ArrowLeft'))
  await page.evaluate(() => window.dispatchEvent(new Event('pagehide')))
  await expect.poll(async () => (await pull()).device).toBe('Alcove')
  const pointer = /^\/body\/DocFragment\[2\]\/body\/p\[(\d+)\]\/text\(\)\.(\d+)$/
  const [, paragraph, offset] = (await pull()).progress.match(pointer).map(Number)
  const sentences = Array.from(
    { length: 12 },
    (_, i) => `Lamp 2.${6 * paragraph - 5 + i} was lit at dusk and burned until the boats came home.`,
  )
  // The screen may begin with the whole of a word that is hyphenated across the turn.
  expect(shown.slice(0, 110)).toContain(sentences.join(' ').slice(offset, offset + 100))
})
