// A scanned bill's way from the drop to the rule that files the next. Both bills are invented.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, testServing } from './harness'

const test = testServing(async (server) => {
  const empty = join(server.home, 'Music')
  mkdirSync(empty)
  await server.start('serve', empty)
})
test.use({ reducedMotion: 'reduce' })

/** Drops a picture of some lines on the window. Nothing but its pixels holds their words. */
function dropScan(page: Page, name: string, lines: string[]) {
  return page.evaluate(
    async ([name, lines]) => {
      const canvas = new OffscreenCanvas(900, 600)
      const pen = canvas.getContext('2d')
      if (!pen) throw new Error('There is no canvas.')
      pen.fillStyle = 'white'
      pen.fillRect(0, 0, canvas.width, canvas.height)
      pen.fillStyle = 'black'
      pen.font = '36px "Inter Variable"'
      for (const [place, line] of lines.entries()) pen.fillText(line, 60, 100 + place * 80)
      const dataTransfer = new DataTransfer()
      dataTransfer.items.add(new File([await canvas.convertToBlob()], name, { type: 'image/png' }))
      window.dispatchEvent(new DragEvent('drop', { dataTransfer, cancelable: true }))
    },
    [name, lines] as const,
  )
}

test('a scanned invoice is found by its words and filed, and a rule files the next', async ({ page }) => {
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const found = page.getByRole('list', { name: 'Documents' }).getByRole('link')
  const recognised = { timeout: 60_000 }

  await page.goto('/view/documents')
  await expect(page.getByText('No documents yet')).toBeVisible()
  await dropScan(page, 'scan 1.png', [
    'Harbour Water Company',
    'Invoice date: 4 April 2024',
    'Repair of the stopcock',
    'Amount due: $61.20',
  ])
  await page.getByRole('searchbox', { name: 'Search documents' }).fill('stopcock')
  await expect(found.locator('mark')).toHaveText('stopcock', recognised)
  await button('Close uploads').click()
  await expectAccessible(page)

  await found.click()
  await expect(page.getByRole('region', { name: 'Pages' }).locator('mark')).toBeInViewport()
  await page.keyboard.press('Escape')
  await page.getByRole('searchbox', { name: 'Search documents' }).clear()

  await page.getByRole('link', { name: 'Start filing' }).click()
  await button('Keep track of amounts').click()
  await expect(button('Use US$61.20')).toBeVisible()
  await expect(page.getByLabel('Date', { exact: true })).toHaveValue('')
  await expectAccessible(page)
  await page.keyboard.press('s')
  await page.getByRole('combobox', { name: 'Correspondent' }).fill('Harbour Water')
  await page.keyboard.press('Tab')
  await page.keyboard.type('Bill')
  await page.keyboard.press('Enter')
  await button('Back to documents').click()
  await expect(found).toContainText(/US\$61\.20.*Harbour Water · Bill · 4 April 2024/)

  await found.click()
  await button('More').click()
  await page.getByRole('menuitem', { name: 'Make a rule from this' }).click()
  await expect(page.getByText('It matches 1 document, and would change none.')).toBeVisible()
  await page.getByText('Skip the Inbox').click()
  await expectAccessible(page)
  await button('Save').click()
  await button('Back').click()

  await expect(found).toHaveCount(1)
  await dropScan(page, 'scan 2.png', [
    'Harbour Water Company',
    'Invoice date: 5 July 2024',
    'Water for the summer',
  ])
  await expect(found.first()).toContainText('Harbour Water · Bill · 5 July 2024', recognised)
  await expect(found.first()).not.toContainText('Inbox')
  await expect(page.getByRole('link', { name: 'Start filing' })).toBeHidden()
})
