import { readFileSync } from 'node:fs'
import { expect, expectAccessible, phone } from '../harness'
import { bookFrame, choose, pagesOnScreen, scrub, slider, swipe, textOnScreen, turnPage } from './screen'
import { test } from './shelf'

test('a book turns by keys, contents and slider, and ends', async ({ page, library }) => {
  const book = await library.first('book', 'Numbered Lamps')
  await page.goto(`/open/${book.id}`)
  const opening = await textOnScreen(page)
  expect(opening).toContain('Lamp 1.1 ')
  expect(await turnPage(page, () => page.keyboard.press('ArrowRight'))).not.toContain('Lamp 1.1 ')
  // A click puts the focus inside the book's frame, from where keys must still work.
  await page.mouse.click(500, 400)
  expect(await turnPage(page, () => page.keyboard.press('ArrowLeft'))).toBe(opening)

  await page.getByRole('button', { name: 'Contents and marks' }).click()
  await expectAccessible(page)
  expect(await turnPage(page, () => page.getByRole('option', { name: 'Midnight' }).click())).toContain(
    'Lamp 2.1 ',
  )
  expect(await turnPage(page, () => scrub(slider(page), 0.85))).toContain('Lamp 3.')

  await turnPage(page, () => slider(page).press('End'))
  await page.getByRole('button', { name: 'Next page' }).click()
  await page.getByRole('dialog', { name: 'The end' }).getByRole('button', { name: 'Done' }).click()
  await expect.poll(async () => (await library.progress(book.id)).finished).toBe(true)
})

test('following a note to the last page does not finish the book', async ({ page, library }) => {
  const book = await library.first('book', 'Numbered Lamps')
  await page.goto(`/open/${book.id}`)
  const opening = await textOnScreen(page)
  const link = (await bookFrame(page)).getByRole('link', { name: 'See the note' })
  expect(await turnPage(page, () => link.click())).toContain('The lamps are invented.')
  const saves: number[] = []
  page.on('request', (request) => {
    if (request.method() === 'PUT' && request.url().endsWith('/progress'))
      saves.push(request.postDataJSON().percent)
  })
  await page.evaluate(() => window.dispatchEvent(new Event('pagehide')))
  expect(await turnPage(page, () => page.getByRole('button', { name: /^Back to/ }).click())).toBe(opening)
  expect(saves.filter((percent) => percent > 50)).toEqual([])
})

test("text size and theme override a book's own, and are remembered", async ({ page, library }) => {
  await page.goto(`/open/${(await library.first('book', 'Numbered Lamps')).id}`)
  const text = async () => (await bookFrame(page)).getByText('Lamp 1.1 was')
  await expect(await text()).toHaveCSS('font-size', '18px')
  await page.getByRole('button', { name: 'Text and theme' }).click()
  await page.getByRole('button', { name: 'Larger text' }).click({ clickCount: 3, delay: 50 })
  await expect(await text()).toHaveCSS('font-size', '25.2px')
  await page.getByLabel('Typeface').selectOption('Sans serif')
  await page.getByLabel('Line spacing').selectOption('Wide')
  for (const theme of ['Paper', 'Sepia', 'Night']) {
    await page.getByText(theme, { exact: true }).click()
    await expectAccessible(page)
  }

  await page.reload()
  await expect(await text()).toHaveCSS('font-size', '25.2px')
  await expect(await text()).toHaveCSS('font-family', /sans-serif/)
  await expect(await text()).toHaveCSS('line-height', '46.62px')
  await expect(await text()).toHaveCSS('color', 'rgb(246, 241, 233)')
  await expectAccessible(page)
})

test('a book is searched, bookmarked and highlighted, and the notes are saved as Markdown', async ({
  page,
  library,
}) => {
  // Highlights are drawn inside a closed shadow root, where a test could not see them.
  await page.addInitScript(() => {
    const { attachShadow } = Element.prototype
    Element.prototype.attachShadow = function () {
      return attachShadow.call(this, { mode: 'open' })
    }
  })
  const book = await library.first('book', 'Numbered Lamps')
  await page.goto(`/open/${book.id}`)
  await textOnScreen(page)
  const ribbon = page.getByRole('button', { name: 'Bookmark this page' })
  await ribbon.click()
  await expect(ribbon).toHaveAttribute('aria-pressed', 'true')

  await page.getByRole('button', { name: 'Search this book' }).click()
  await page.getByLabel('Words').fill('LAMP 2.133 ')
  await expect(page.getByRole('status')).toHaveText('1 match')
  await expectAccessible(page)
  const match = page.getByRole('list', { name: 'Matches' }).getByRole('button', { name: /Midnight/ })
  expect(await turnPage(page, () => match.click())).toContain('Lamp 2.133 ')
  await expect(ribbon).toHaveAttribute('aria-pressed', 'false')
  await expect(page.locator('g[fill="#ff9d42"] rect').first()).toBeInViewport()

  const words = (await bookFrame(page)).getByText('Lamp 2.133 was')
  await words.evaluate(({ firstChild: text }) => getSelection().setBaseAndExtent(text, 0, text, 18))
  await page.getByRole('button', { name: 'Highlight in green' }).click()
  const drawn = page.locator('g[fill="#6cc57c"] rect')
  await expect(drawn).toBeVisible()
  const box = await drawn.boundingBox()
  await page.mouse.click(box.x + 5, box.y + 5)
  await page.getByLabel('Note').fill('The lamp that matters')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()

  await (await bookFrame(page))
    .getByText('Lamp 2.134 was')
    .evaluate((whole) => getSelection().selectAllChildren(whole))
  await page.getByRole('button', { name: 'Highlight in pink' }).click()
  await expect(page.locator('g[fill="#ee7fae"] rect').first()).toBeVisible()

  await page.reload()
  await textOnScreen(page)
  const show = async (part: string) => {
    await page.getByRole('button', { name: 'Contents and marks' }).click()
    await page.getByRole('radio', { name: part }).click()
  }
  await show('Highlights')
  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Save as Markdown' }).click()
  expect(readFileSync(await (await download).path(), 'utf8')).toContain(
    '## Midnight\n\n> Lamp 2.133 was lit\n\nThe lamp that matters\n',
  )
  await page.getByRole('button', { name: /The lamp that matters/ }).click()
  await expect(drawn).toBeInViewport()
  await show('Bookmarks')
  await page.getByRole('button', { name: /^\d+% Dusk/ }).click()
  await expect.poll(() => textOnScreen(page)).toContain('Lamp 1.1 ')
  await ribbon.click()
  await expect(ribbon).toHaveAttribute('aria-pressed', 'false')

  await page.getByRole('button', { name: 'Next page' }).click()
  await page.keyboard.press('Escape')
  await expect(page.getByText(/sec in \d+ sittings?/)).toBeVisible()
})

test('a webtoon is one strip that loads as it is scrolled, and keeps its place', async ({
  page,
  library,
}) => {
  const comic = await library.first('comic', 'More Panels')
  await page.goto(`/open/${comic.id}`)
  await choose(page, 'Page layout', 'Top to bottom')
  const picture = (number: number) => page.getByRole('img', { name: `Page ${number}`, exact: true })
  await expect(picture(5)).toBeVisible()
  await expect(picture(8)).toHaveCount(0)
  const [first, second] = [await picture(1).boundingBox(), await picture(2).boundingBox()]
  expect(second.y).toBe(first.y + first.height)
  await expectAccessible(page)

  await picture(5).evaluate((element) => element.scrollIntoView())
  await expect(picture(8)).toBeVisible()
  await page.getByRole('button', { name: 'Bookmark this page' }).click()
  await page.getByRole('button', { name: 'Back', exact: true }).click()
  await page.getByRole('button', { name: 'Continue reading' }).click()
  await expect(picture(5)).toBeInViewport({ ratio: 0.74 })
  await page.keyboard.press('Home')
  await expect(picture(1)).toBeInViewport()
  await page.getByRole('button', { name: 'Bookmarks' }).click()
  await page.getByRole('button', { name: /^\d+% Page 5/ }).click()
  await expect(picture(5)).toBeInViewport({ ratio: 0.74 })
})

test('an FB2 book keeps its letters and its loose entities', async ({ page, library }) => {
  await page.goto(`/open/${(await library.first('book', 'Loose Ends')).id}`)
  expect(await textOnScreen(page)).toBe('Маяк — salt & tar &unknown; & rope')
})

test('a book that arrives damaged says so, and can be tried again', async ({ page, library }) => {
  await page.route('**/stream/files/*', (route) => route.fulfill({ body: 'PK\x03\x04 cut short' }), {
    times: 1,
  })
  await page.goto(`/open/${(await library.first('book', 'Numbered Lamps')).id}`)
  await expect(page.getByRole('alert')).toContainText('This EPUB file is damaged')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Try again' }).click()
  expect(await textOnScreen(page)).toContain('Lamp 1.1 ')
})

test('a comic shows spreads, reads ahead, resumes and leads to the next issue', async ({ page, library }) => {
  const comic = await library.first('comic', 'First Panels')
  const readAhead = page.waitForResponse(/\/pages\/5$/)
  await page.goto(`/open/${comic.id}`)
  await expect.poll(() => pagesOnScreen(page)).toEqual([1])
  await readAhead
  await expectAccessible(page)
  // Page 6 is a wide picture.
  for (const spread of [[2, 3], [4, 5], [6], [7, 8]]) {
    await page.keyboard.press('ArrowRight')
    await expect.poll(() => pagesOnScreen(page)).toEqual(spread)
  }
  await page.keyboard.press('Escape')
  await expect.poll(async () => (await library.progress(comic.id)).page).toBe(7)

  await page.goto(`/open/${comic.id}`)
  await expect.poll(() => pagesOnScreen(page)).toEqual([7, 8])
  await page.getByRole('button', { name: 'Page layout' }).click()
  await page.getByRole('menuitemradio', { name: 'One page' }).click()
  await expect.poll(() => pagesOnScreen(page)).toEqual([7])
  await scrub(slider(page, 'Page'), 0.99)
  await page.getByRole('button', { name: 'Next page' }).click()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Next issue' }).click()
  await expect(page.getByRole('heading', { name: 'More Panels' })).toBeVisible()
  await expect.poll(() => pagesOnScreen(page)).toEqual([1])
  expect((await library.progress(comic.id)).finished).toBe(true)
})

test('at full width, Space goes down the page before it turns it', async ({ page, library }) => {
  await page.goto(`/open/${(await library.first('comic', 'First Panels')).id}`)
  await page.getByRole('button', { name: 'Page layout' }).click()
  await page.getByRole('menuitemradio', { name: 'Full width' }).click()
  await expect(page.getByRole('menu')).toBeHidden()
  await expectAccessible(page)
  const pages = page.getByRole('region', { name: 'Pages' })
  await pages.press('Space')
  await expect(pages).toHaveJSProperty('scrollTop', 720)
  await pages.press('Space')
  expect(await pagesOnScreen(page)).toEqual([1])
  await pages.press('Space')
  await expect.poll(() => pagesOnScreen(page)).toEqual([2])
  await expect(pages).toHaveJSProperty('scrollTop', 0)
})

test('manga runs from right to left', async ({ page, library }) => {
  await page.goto(`/open/${(await library.first('comic', 'From the Right')).id}`)
  await expect.poll(() => pagesOnScreen(page)).toEqual([1])
  await page.keyboard.press('ArrowLeft')
  await expect.poll(() => pagesOnScreen(page)).toEqual([3, 2])
  await page.mouse.click(100, 450)
  await expect.poll(() => pagesOnScreen(page)).toEqual([5, 4])
})

test.describe('on a phone', () => {
  test.use(phone)

  test('a place set by touch shows the same sentence on a desktop', async ({ page, library }) => {
    const book = await library.first('book', 'Numbered Lamps')
    await page.goto(`/open/${book.id}`)
    const second = await turnPage(page, () => page.touchscreen.tap(350, 400))
    await turnPage(page, () => swipe(page, 340, 40))
    expect(await turnPage(page, () => swipe(page, 40, 340))).toBe(second)
    for (let i = 0; i < 5; i++) await turnPage(page, () => page.touchscreen.tap(350, 400))
    const onPhone = await turnPage(page, () => swipe(page, 340, 40))
    await page.touchscreen.tap(195, 400)
    await expectAccessible(page)
    await page.getByRole('button', { name: 'Back', exact: true }).tap()
    await expect(page.getByRole('button', { name: 'Continue reading' })).toBeVisible()

    await page.setViewportSize({ width: 1440, height: 900 })
    await page.goto(`/open/${book.id}`)
    const onDesktop = await textOnScreen(page)
    expect(onDesktop).toContain(onPhone.match(/^.*?Lamp \d\.\d+ /)?.[0])
    expect(onDesktop).not.toContain('Lamp 1.1 ')

    // Merely looking at it on the desktop has not moved the place.
    await page.setViewportSize(phone.viewport)
    await page.goto(`/open/${book.id}`)
    expect(await textOnScreen(page)).toBe(onPhone)
  })

  test('a comic turns by tap and swipe', async ({ page, library }) => {
    await page.goto(`/open/${(await library.first('comic', 'First Panels')).id}`)
    await expect.poll(() => pagesOnScreen(page)).toEqual([1])
    await page.touchscreen.tap(350, 400)
    await expect.poll(() => pagesOnScreen(page)).toEqual([2])
    await swipe(page, 300, 80)
    await expect.poll(() => pagesOnScreen(page)).toEqual([3])
    await page.touchscreen.tap(30, 400)
    await expect.poll(() => pagesOnScreen(page)).toEqual([2])
  })
})
