import { expect, test } from 'vitest'
import { spokenAt } from './spoken'

const sentence = (cfi: string, start: number | null, end: number | null, sure = start !== null) => ({
  cfi,
  percent: 0,
  start_seconds: start,
  end_seconds: end,
  confidence: sure ? 1 : 0,
  sure,
})

test('only a sentence that is surely being read is marked', () => {
  const all = [sentence('a', 10, 14), sentence('skipped', null, null), sentence('doubtful', 30, 32, false)]
  expect(spokenAt(all, 5)).toBeUndefined()
  expect(spokenAt(all, 11)).toEqual({ cfi: 'a', share: 0.25 })
  expect(spokenAt(all, 15)).toEqual({ cfi: 'a', share: 1 })
  expect(spokenAt(all, 20)).toBeUndefined()
  expect(spokenAt(all, 31)).toBeUndefined()
})
