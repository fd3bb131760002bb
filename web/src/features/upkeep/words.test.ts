import { expect, test } from 'vitest'
import { describeChanges, formatMoment } from './words'

test('a moment is told by the calendar, not by the hours since', () => {
  const now = new Date(2027, 2, 10, 0, 30)
  const at = (day: number, hour: number) => formatMoment(new Date(2027, 2, day, hour).toISOString(), now)
  expect([at(9, 23), at(10, 23), at(11, 3), at(8, 23)]).toEqual([
    'yesterday at 23:00',
    'today at 23:00',
    'tomorrow at 03:00',
    '8 March 2027 at 23:00',
  ])
})

test('an update shows only what it changed, and a deletion what the row held', () => {
  const old = { title: 'Ash', year: null, disc: 1 }
  expect(describeChanges({ old, new: { ...old, year: 2001 } })).toEqual([['year', 'null → 2001']])
  expect(describeChanges({ old })).toEqual([
    ['title', 'Ash'],
    ['disc', '1'],
  ])
})
