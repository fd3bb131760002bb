import { expect, test } from 'vitest'
import { groupPages, resumePage } from './spreads'

test('the cover and wide pictures stand alone, and the rest pair off', () => {
  expect(groupPages(6, true, new Set())).toEqual([[1], [2, 3], [4, 5], [6]])
  expect(groupPages(7, true, new Set([3]))).toEqual([[1], [2], [3], [4, 5], [6, 7]])
  expect(groupPages(3, false, new Set())).toEqual([[1], [2], [3]])
})

test('every page is shown once and in order, whichever are wide', () => {
  const pages = [1, 2, 3, 4, 5, 6, 7]
  for (let mask = 0; mask < 2 ** pages.length; mask++) {
    const wide = new Set(pages.filter((page) => mask & (1 << (page - 1))))
    expect(groupPages(pages.length, true, wide).flat()).toEqual(pages)
  }
})

test('a place resumes by page in its own file, and by percentage in another', () => {
  const saved = { page: 7, percent: 50, file_id: 'cbz' }
  expect(resumePage(saved, 'cbz', 20)).toBe(7)
  expect(resumePage(saved, 'pdf', 40)).toBe(20)
  expect(resumePage(saved, 'cbz', 5)).toBe(5)
  expect(resumePage(undefined, 'cbz', 5)).toBe(1)
})
