import type { Page } from '@playwright/test'
import { expect, expectAccessible, test } from './harness'

const story = 'The Lamp at Sorrel Point'
const link = (page: Page, name: string) => page.getByRole('link', { name: new RegExp(`^${name}`) })
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const openPart = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Parts of this Universe' }).getByRole('link', { name }).click()

test.use({ reducedMotion: 'reduce' })

test('a Universe opens up as its story is read', async ({ page, library }) => {
  const novel = await library.first('book', story)
  await page.goto(`/titles/${novel.id}`)
  await expect(page.getByRole('region', { name: 'This story in other forms' })).toContainText(
    'Film · Adaptation',
  )
  await link(page, 'Explore the Universe').click()
  await expect(page.getByRole('list', { name: 'Its adaptations' })).toContainText('Issue 4')
  await expectAccessible(page)

  await openPart(page, 'Who’s who')
  await expect(link(page, 'Edda Marrack')).toContainText('Not met yet')
  await expect(link(page, 'Lowen Crake')).toHaveCount(0)
  await library.setProgress(novel.id, { percent: 60 })
  await page.reload()
  await link(page, 'Lowen Crake').click()
  await expect(page.getByRole('list', { name: 'Relationships' })).toContainText('Mother of Edda Marrack')
  await expectAccessible(page)

  await page.getByRole('dialog').getByRole('link', { name: 'Family tree' }).click()
  const family = page.getByRole('list', { name: 'Family, oldest generation first' })
  await expect(family.getByRole('link')).toHaveText([
    'Josiah Crake',
    /Crake|Marrack/,
    /Crake|Marrack/,
    'Edda Marrack',
  ])
  await expectAccessible(page)

  await openPart(page, 'Path')
  await page.getByRole('combobox', { name: 'From' }).selectOption('Hannah Sedge')
  await page.getByRole('combobox', { name: 'To' }).selectOption('Pim Tolliver')
  await expect(page.getByRole('list', { name: 'The path' })).toContainText(
    'Mrs Tolliver is the mother of Pim Tolliver',
  )
  await expectAccessible(page)

  await openPart(page, 'Timeline')
  await expect(page.getByRole('heading', { level: 3 })).toHaveText([
    /^Lowen leaves/,
    /^Edda misses/,
    /^The midwife/,
  ])
  await expectAccessible(page)

  await openPart(page, 'Graph')
  await expect(page.getByRole('img', { name: /^A graph of 17 names/ })).toBeVisible()
  await page.getByText('2 more to meet').click()
  await expect(page.getByRole('img', { name: /^A graph of 19 names/ })).toBeVisible()
  await button(page, 'Events').click()
  await expect(page.getByRole('img', { name: /^A graph of 15 names/ })).toBeVisible()
  await link(page, 'Ysolde Brack').press('Enter')
  await expect(page.getByRole('heading', { name: 'Ysolde Brack' })).toBeFocused()
  await expect(page.getByRole('list', { name: 'Relationships' })).toContainText('Head of The Board of Lights')
  await expectAccessible(page)
})

test.afterEach(({ library }) => library.send('PUT', 'spoiler-boundary', { boundary: 'up_to_progress' }))

test('a smart Collection shows what its rule picks, before and after it is saved', async ({ page }) => {
  await page.goto('/collections')
  await button(page, 'New Collection').click()
  await page.getByRole('textbox', { name: 'Name' }).fill('Marsh comics')
  await page.getByText('Smart Collection').click()
  await page.getByRole('combobox', { name: 'Value' }).selectOption('Comic')
  await button(page, 'Add a condition').click()
  const second = page.getByRole('group', { name: 'Condition 2' })
  await second.getByRole('combobox', { name: 'What to test' }).selectOption('Universe')
  await second.getByRole('textbox', { name: 'Value' }).fill('sorrel')
  await expect(page.getByRole('dialog').getByRole('status')).toHaveText('4 titles match')
  await expectAccessible(page)

  await button(page, 'Create').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Marsh comics')
  await expect(page.getByText('Type is Comic and Universe contains “sorrel”')).toBeVisible()
  await expect(page.getByRole('list', { name: 'Titles' }).getByRole('link')).toHaveCount(4)
  await expectAccessible(page)

  await button(page, 'Delete').click()
  await button(page, 'Delete Collection').click()
  await expect(page.getByRole('region', { name: 'Our Collections' })).toContainText('None yet')
})

test('a Universe and its people are made by hand', async ({ page, library }) => {
  const show = await library.first('show')
  await page.goto('/collections')
  await button(page, 'New Universe').click()
  await page.getByRole('textbox', { name: 'Name' }).fill('Our world')
  await page.getByRole('textbox', { name: 'Add a title' }).fill(show.title)
  await page
    .getByRole('list', { name: 'Matching titles' })
    .getByRole('button', { name: `${show.title} Show` })
    .click()
  await button(page, 'Create').click()

  await openPart(page, 'Who’s who')
  await button(page, 'Add someone or something').click()
  await page.getByRole('textbox', { name: 'Name' }).fill('The Ferryman')
  await expectAccessible(page)
  await button(page, 'Save').click()
  await link(page, 'The Ferryman').click()
  await expect(page.getByRole('dialog', { name: 'The Ferryman' })).toContainText('Added by hand')

  await button(page, 'Close').click()
  await button(page, 'More').click()
  await page.getByRole('menuitem', { name: 'Delete…' }).click()
  await button(page, 'Delete Universe').click()
  await expect(page.getByRole('region', { name: 'Universes' }).getByRole('link')).toHaveText([
    /^Sorrel Point/,
  ])
})
