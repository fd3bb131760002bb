import { expect, test } from './harness'

const box = (page) => page.getByRole('searchbox', { name: 'Search your library' })
const results = (page) => page.getByRole('main').getByRole('listitem').getByRole('link')

test('"/" starts a search that answers as you type, and the arrows walk its results', async ({
  page,
  library,
}) => {
  const album = await library.first('album')
  const words = album.title.toLowerCase().slice(0, -1)
  const { items, groups } = await library.send('GET', `search?q=${encodeURIComponent(words)}`)
  await page.goto('/watch')
  await expect(page.getByRole('heading', { name: 'Watch' })).toBeVisible()

  await page.keyboard.press('/')
  await expect(box(page)).toBeFocused()
  await page.keyboard.type(words)
  await expect(page).toHaveTitle(`Search: ${words.trim()} · Alcove`)
  await expect(page.getByRole('main').getByRole('region')).toHaveCount(groups.length)
  await expect(page.getByRole('region', { name: 'Albums' })).toContainText(album.title)
  await expect(results(page).first()).toContainText(items[0].title)

  await page.keyboard.press('ArrowDown')
  await expect(results(page).first()).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(box(page)).toBeFocused()
})

test('Enter opens the best result, and Back returns to the search', async ({ page, library }) => {
  const show = await library.first('show')
  await page.goto('/search')
  await box(page).fill(show.title)
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL(`/titles/${show.id}`)
  await page.goBack()
  await expect(box(page)).toHaveValue(show.title)
  await expect(results(page).first()).toContainText(show.title)
})

test('a name finds the person', async ({ page, library }) => {
  const [{ name }] = (await library.first('book', (book) => book.credits.length > 0)).credits
  await page.goto(`/search?q=${encodeURIComponent(name)}`)
  await page.getByRole('region', { name: 'People' }).getByRole('link', { name }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)
})

test('odd text stays text, in the box and in the address', async ({ page }) => {
  const odd = '1e3 "zq/x" <b>&'
  await page.goto('/search')
  await box(page).pressSequentially(odd)
  await expect(page.getByRole('heading', { name: `Nothing found for “${odd}”` })).toBeVisible()
  await page.reload()
  await expect(box(page)).toHaveValue(odd)
  await page.getByRole('button', { name: 'Clear search' }).click()
  await expect(page).toHaveURL('/search')
})
