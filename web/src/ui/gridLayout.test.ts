import { expect, test } from 'vitest'
import { gridLayout } from './gridLayout'

test.each([
  ['poster', 358, 3],
  ['square', 358, 2],
  ['wide', 358, 2],
  ['poster', 1325, 7],
  ['wide', 1325, 4],
  ['poster', 40, 1],
])('%s covers in %d pixels make %d columns', (shape, width, columns) => {
  expect(gridLayout(width, shape, 16).columns).toBe(columns)
})

test('at any width and text size, a row holds a cover and its two lines', () => {
  for (const rem of [16, 24]) {
    for (let width = 280; width < 4000; width += 7) {
      const { columns, gap, rowHeight } = gridLayout(width, 'poster', rem)
      const coverHeight = ((width - gap * (columns - 1)) / columns) * 1.5
      expect(rowHeight).toBeGreaterThan(coverHeight + 3.1 * rem)
    }
  }
})
