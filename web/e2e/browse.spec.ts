import type { Page } from '@playwright/test'
import { expect, phone, test } from './harness'

const heading = (page: Page) => page.getByRole('heading', { level: 1 })
const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true })
const grid = (page: Page) => page.getByRole('list', { name: /^Titles/ }).getByRole('link')

/** The cards are exactly these titles, in this order. */
function expectCards(cards, works) {
  const ids = () => cards.evaluateAll((links) => links.map((link) => link.pathname.split('/').at(-1)))
  return expect.poll(ids).toEqual(works.map(({ id }) => id))
}

async function choose(page: Page, menu: RegExp, item: string) {
  await page.getByRole('button', { name: menu }).click()
  await page.getByRole('menuitemradio', { name: item, exact: true }).click()
  await expect(page.getByRole('menu')).toBeHidden()
}

test('Home features titles, and Recently added narrows to the chosen types', async ({ page, library }) => {
  const { hero } = await library.send('GET', 'home')
  await page.goto('/')
  await expect(page).toHaveTitle('Home · Alcove')
  await expect(page.getByRole('navigation', { name: 'Main' }).getByRole('link')).toHaveText([
    'Home',
    'Watch',
    'Listen',
    'Read',
    'View',
    'Collections',
    'Search',
  ])

  const featured = region(page, 'Featured').getByRole('heading')
  await expect(featured).toHaveText(hero[0].work.title)
  await page.getByRole('button', { name: 'Previous title' }).click()
  await expect(featured).toHaveText(hero.at(-1).work.title)

  const recent = region(page, 'Recently added')
  await recent.getByRole('button', { name: 'Shows' }).click()
  await recent.getByRole('button', { name: 'Audiobooks' }).click()
  await expectCards(
    recent.getByRole('link'),
    await library.works({ type: ['show', 'audiobook'], sort: 'added' }),
  )
})

test('a title under way shows in Continue until it is marked finished', async ({ page, library }) => {
  const film = await library.first('movie')
  await library.setProgress(film.id, { position_seconds: film.duration_seconds * 0.4 })
  await page.goto('/')
  await expect(region(page, 'Continue').getByRole('progressbar')).toHaveAttribute('aria-valuenow', '40')
  await region(page, 'Continue').getByRole('link', { name: film.title }).click()

  await expect(page.getByRole('button', { name: 'Resume', exact: true })).toBeVisible()
  await expect(page.getByRole('button', { name: 'Start over' })).toBeVisible()
  await page.getByRole('button', { name: 'Mark as finished' }).click()
  await expect(page.getByRole('button', { name: 'Mark as not started' })).toBeVisible()
  expect((await library.progress(film.id)).finished).toBe(true)

  await page.goBack()
  await expect(region(page, 'Recently added')).toBeVisible()
  await expect(region(page, 'Continue')).toBeHidden()
})

test('a grid keeps its library, order and filters in the address', async ({ page, library }) => {
  const book = await library.first('book', (work) => work.genres.length > 0 && work.year)
  const { items: libraries } = await library.send('GET', 'libraries')
  const books = libraries.find(({ id }) => id === book.library_id)
  const decade = String(Math.floor(book.year / 10) * 10)

  await page.goto('/read')
  await page.getByRole('navigation', { name: 'Libraries' }).getByRole('link', { name: books.name }).click()
  await choose(page, /^Sort/, 'Year')
  await choose(page, /^Sort/, 'Oldest first')
  const order = { library: books.id, sort: 'year', reverse: 'true' }
  await expectCards(grid(page), await library.works(order))

  await choose(page, /^Genre/, book.genres[0])
  await choose(page, /^Decade/, `${decade}s`)
  await page.reload()
  await expectCards(grid(page), await library.works({ ...order, genre: book.genres[0], decade }))
  await expect(grid(page).filter({ hasText: book.title })).toBeVisible()

  await choose(page, /^Progress/, 'Finished')
  await page.getByRole('button', { name: 'Show everything' }).click()
  await expectCards(grid(page), await library.works(order))
})

test('a show opens on the season reached, and leads down to an episode and back', async ({
  page,
  library,
}) => {
  const { parent_id: showId } = await library.first('season', (season) => season.position === 2)
  const episodes = await library.works({ parent: showId, type: 'episode' })
  const inSeason = (number) => episodes.filter(({ parent }) => parent.position === number)
  const [reached] = inSeason(2)
  await library.setProgress(reached.id, { position_seconds: reached.duration_seconds / 2 })

  await page.goto(`/titles/${showId}`)
  await expect(page.getByRole('button', { name: `Resume S2 E${reached.position}` })).toBeVisible()
  const cards = region(page, 'Episodes').getByRole('link')
  await expectCards(cards, inSeason(2))
  await page.getByRole('radio', { name: inSeason(1)[0].parent.title }).click()
  await expectCards(cards, inSeason(1))

  await cards.first().click()
  await expect(heading(page)).toHaveText(inSeason(1)[0].title)
  await expectCards(region(page, 'Up next').getByRole('link'), inSeason(1).slice(1))
  await page.getByRole('link', { name: reached.show.title, exact: true }).click()
  await expect(heading(page)).toHaveText(reached.show.title)
})

test('a song’s address opens its album at that song', async ({ page, library }) => {
  const track = await library.first('track')
  await page.goto(`/titles/${track.id}`)
  await expect(heading(page)).toHaveText(track.parent.title)
  await expect(region(page, 'Songs').getByRole('button', { name: `Play ${track.title}` })).toBeFocused()
})

test('an album offers the other titles of its artist', async ({ page, library }) => {
  const albums = await library.works({ type: 'album' })
  const byArtistOf = ({ id, creators }) =>
    albums.filter((other) => other.id !== id && other.creators[0] === creators[0])
  const album = albums.find((one) => byArtistOf(one).length === 1)
  await page.goto(`/titles/${album.id}`)
  const shelf = region(page, `More from ${album.creators[0]}`).getByRole('list')
  await expectCards(shelf.getByRole('link'), byArtistOf(album))
})

test('a book leads to its author, its Series and its file', async ({ page, library }) => {
  const book = await library.first('book', (work) => work.series && work.credits.length > 0)
  const [author] = book.credits
  await page.goto(`/titles/${book.id}`)
  await expect(page).toHaveTitle(`${book.title} · Alcove`)

  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: `Download ${book.files[0].name}` }).click()
  expect((await download).suggestedFilename()).toBe(book.files[0].name)

  await region(page, 'Credits').getByRole('link', { name: author.name }).click()
  await expect(heading(page)).toHaveText(author.name)
  await grid(page)
    .and(page.locator(`[href$="${book.id}"]`))
    .click()
  await page.getByRole('link', { name: 'See the Series' }).click()
  await expect(heading(page)).toHaveText(book.series.title)
  await expectCards(grid(page), await library.works({ series: book.series.id }))

  await page.getByRole('link', { name: 'Collections' }).click()
  await expect(page.getByRole('list', { name: 'Series' })).toContainText(book.series.title)
})

test('the keyboard alone skips the header and opens a title', async ({ page, library }) => {
  const [first] = await library.works({ type: ['album', 'audiobook'] })
  await page.goto('/listen')
  await expect(grid(page).first()).toBeVisible()
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('main')).toBeFocused()
  await expect(async () => {
    await page.keyboard.press('Tab')
    await expect(grid(page).first()).toBeFocused({ timeout: 50 })
  }).toPass({ intervals: [0], timeout: 10_000 })
  await page.keyboard.press('Enter')
  await expect(heading(page)).toHaveText(first.title)
  await expect(page.getByRole('main')).toBeFocused()
})

test('the theme follows the device until one is chosen', async ({ page }) => {
  const [dark, light] = ['rgb(16, 15, 14)', 'rgb(250, 247, 242)']
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.goto('/read')
  await expect(page.locator('html')).toHaveCSS('background-color', dark)
  await choose(page, /^Account/, 'Light')
  await page.reload()
  await expect(page.locator('html')).toHaveCSS('background-color', light)
  await choose(page, /^Account/, 'Match this device')
  await expect(page.locator('html')).toHaveCSS('background-color', dark)
})

test('what is absent or out of reach says so', async ({ page, context }) => {
  await page.goto('/no/such/page')
  await expect(heading(page)).toHaveText('There is no such page')
  await page.goto(`/titles/${crypto.randomUUID()}`)
  await expect(heading(page)).toHaveText('Not in your library')

  await context.setOffline(true)
  await page.getByRole('link', { name: 'Watch' }).click()
  await expect(page.getByRole('alert')).toContainText('Alcove is not answering')
  await context.setOffline(false)
  await expect(grid(page).first()).toBeVisible()
})

test.describe('on a phone', () => {
  test.use(phone)

  test('the tab bar stays in reach', async ({ page }) => {
    await page.goto('/')
    const tabs = page.getByRole('navigation', { name: 'Main' })
    await tabs.getByRole('link', { name: 'Read' }).tap()
    await grid(page).nth(8).scrollIntoViewIfNeeded()
    await expect(tabs).toBeInViewport({ ratio: 1 })
    await expect(tabs.getByRole('link', { name: 'Read' })).toHaveAttribute('aria-current', 'page')
    await grid(page).nth(8).tap()
    await expect(page.getByRole('button', { name: 'Read', exact: true })).toBeInViewport()
  })
})
