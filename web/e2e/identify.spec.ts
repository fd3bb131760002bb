// Lookups, review and editing, against invented providers on loopback.
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { albumTitle, writeAlbums } from './albums'
import { expect, expectAccessible, testServing } from './harness'
import { FakeProviders, inventedLyrics } from './harness/providers'
import { epub } from './players/books'

const [doubtful, unknown, plain] = ['The Invented Lantern', 'Nowhere Listed', 'Plain Invention']
const description = 'An invented account of a lamp.'

const test = testServing(async (server) => {
  const [books, music] = [join(server.home, 'Books'), join(server.home, 'Music')]
  await mkdir(books)
  for (const title of [doubtful, unknown, plain]) {
    await writeFile(join(books, `${title}.epub`), epub(title, [{ title: 'One', body: `<p>${title}</p>` }]))
  }
  await writeAlbums(music, 1, 1)
  await server.start('serve', books, music)
}).extend<object, { providers: FakeProviders }>({
  providers: [
    async ({ session }, use) => {
      const book = { foundBy: doubtful, author: 'Invented Author', description }
      const providers = new FakeProviders([
        { ...book, title: 'The Invented Lantern Keeper', year: 1991 },
        { ...book, title: 'The Invented Lantern Relit', year: 2004 },
      ])
      await providers.standInFor(session)
      await use(providers)
      providers.close()
    },
    { scope: 'worker', auto: true },
  ],
})

test('lookups are switched on, a review is settled, and an unmatched book is kept', async ({
  page,
  library,
  providers,
}) => {
  await library.send('PATCH', 'lookups', { enabled: false })
  const { id } = await library.first('book', doubtful)
  await page.goto('/settings/lookups')
  await page.getByText('What is sent where').click()
  await expect(page.getByRole('term')).toHaveText(['Open Library', 'LRCLIB'])
  await page.getByText('Look titles up online').click()
  const openLibrary = page.getByRole('listitem', { name: 'Open Library' })
  await openLibrary.getByRole('button', { name: 'Test' }).click()
  await expect(openLibrary.getByRole('status')).toHaveText('Open Library answered.')
  await expect(page.getByRole('link', { name: '1 Needs review' })).toBeVisible()
  await expectAccessible(page)

  await page.getByRole('button', { name: /^Account/ }).click()
  await page.getByRole('menuitem', { name: 'Needs review 1' }).click()
  const review = page.getByRole('article', { name: doubtful })
  await expect(review.getByRole('listitem')).toHaveCount(2)
  await expect.poll(() => providers.asked.join()).toContain('/b/id/1-M.jpg')
  await expectAccessible(page)
  await review.getByRole('button', { name: 'This one: The Invented Lantern Keeper' }).click()
  await expect(page.getByRole('heading', { name: 'Nothing needs review' })).toBeVisible()
  expect(await library.detail(id)).toMatchObject({ description, year: 1991 })

  await page.getByRole('link', { name: /^Unmatched/ }).click()
  const row = page.getByRole('listitem').filter({ hasText: unknown })
  await expect(row).toContainText('No catalogue knows it.')
  await expectAccessible(page)
  await row.getByRole('button', { name: 'Keep as is' }).click()
  await expect(row).toHaveCount(0)
  await page.getByRole('link', { name: 'Kept as is' }).click()
  await row.getByRole('button', { name: 'Ask again' }).click()
  await page.getByRole('link', { name: /^Unmatched/ }).click()
  await expect(row.getByRole('button', { name: 'Find a match' })).toBeVisible()

  await library.send('PATCH', 'lookups', { enabled: false })
  await page.reload()
  await expect(page.getByRole('heading', { name: 'Lookups are off' })).toBeVisible()
  await expect(row.getByRole('button')).toHaveText(['Keep as is'])
})

test('an edit outlives a refusal, is locked and can be handed back; many are edited at once', async ({
  page,
  library,
}) => {
  const { id } = await library.first('book', plain)
  await page.goto(`/titles/${id}`)
  await page.getByRole('button', { name: 'More', exact: true }).click()
  await page.getByRole('menuitem', { name: 'Edit' }).click()
  const field = (name: string) => page.getByRole('textbox', { name, exact: true })
  const save = page.getByRole('button', { name: 'Save', exact: true })
  await field('Title').fill('A Better Name')
  await field('Year').fill('soon')
  await save.click()
  await expect(page.getByRole('alert')).toContainText('is not a year')
  await expectAccessible(page)

  const parts = { Match: 'Keep as is…', Artwork: 'Use cover 1', Place: 'Move into a Series…' }
  for (const [part, button] of Object.entries(parts)) {
    await page.getByRole('link', { name: part, exact: true }).press('Enter')
    await expect(page.getByRole('button', { name: button })).toBeVisible()
    await expectAccessible(page)
  }
  await page.getByRole('link', { name: 'Details' }).click()
  await field('Year').fill('1984')
  await save.click()
  await expect(page.getByRole('heading', { name: 'A Better Name' })).toBeVisible()
  await page.getByRole('button', { name: 'Where Title came from: Edited by hand' }).click()
  const sources = page.getByRole('list', { name: 'Sources' }).getByRole('listitem')
  await expect(sources).toContainText([/Edited by hand.*A Better Name.*In use/, /tags.*Plain Invention/])
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'Unlock Title' }).click()
  await expect(field('Title')).toHaveValue(plain)

  await page.goto('/read')
  await page.getByRole('button', { name: 'Select' }).click()
  await page.getByRole('button', { name: unknown }).click()
  await page.getByRole('button', { name: plain }).click()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Change' }).click()
  await page.getByRole('menuitem', { name: 'Move into a Series…' }).click()
  await page.getByRole('combobox', { name: 'Series' }).fill('Invented Tales')
  await field('Number of the first').fill('4')
  await page.getByRole('button', { name: 'Move', exact: true }).click()
  await expect(page.getByRole('dialog')).toHaveCount(0)
  expect(await library.detail(id)).toMatchObject({
    year: 1984,
    position: 5,
    series: { title: 'Invented Tales' },
  })
})

test('lyrics are found, and wrong ones give way to others', async ({ page, library }) => {
  await library.send('PATCH', 'lookups', { enabled: true })
  await page.goto(`/titles/${(await library.first('album', albumTitle(1))).id}`)
  await page.getByRole('button', { name: 'Play', exact: true }).click()
  await page.getByRole('button', { name: /^Now playing/ }).click()
  await page.getByRole('button', { name: 'Lyrics', exact: true }).click()
  await page.getByRole('button', { name: 'Find lyrics' }).click()
  const lyrics = page.getByRole('region', { name: 'Lyrics' })
  await expect(lyrics).toHaveText(inventedLyrics[0])
  await page.getByRole('button', { name: 'These lyrics are wrong' }).click()
  await expect(page.getByRole('alertdialog')).toContainText('deletes them for good')
  await page.getByRole('button', { name: 'Delete and find others' }).click()
  await expect(lyrics).toHaveText(inventedLyrics[1])
})
