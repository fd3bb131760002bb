import { expect, test } from 'vitest'
import { formatAgo, formatBytes, formatClock, formatDuration, initials, languageName } from './format'

test.each([
  [0, '0:00'],
  [59.9, '0:59'],
  [187, '3:07'],
  [3723, '1:02:03'],
  [-4, '0:00'],
  [Number.NaN, '0:00'],
  [Number.POSITIVE_INFINITY, '0:00'],
])('the clock shows %d seconds as %s', (seconds, text) => {
  expect(formatClock(seconds)).toBe(text)
})

test.each([
  [45, '45 sec'],
  [59.6, '1 min'],
  [3590, '1 hr'],
  [6480, '1 hr 48 min'],
])('a length of %d seconds is %s', (seconds, text) => {
  expect(formatDuration(seconds)).toBe(text)
})

test.each([
  [1, '1 byte'],
  [999, '999 bytes'],
  [1500, '1.5 kB'],
  [999_600, '1 MB'],
  [4_237_000_000, '4.24 GB'],
  [2e12, '2 TB'],
])('%d bytes are %s', (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text)
})

test.each([
  ['2026-01-10T12:00:30Z', 'just now'],
  ['2026-01-10T11:59:00Z', '1 minute ago'],
  ['2026-01-10T09:10:00Z', '2 hours ago'],
  ['2026-01-07T11:00:00Z', '3 days ago'],
])('at noon on 10 January, %s is %s', (moment, text) => {
  expect(formatAgo(moment, Date.parse('2026-01-10T12:00:00Z'))).toBe(text)
})

test.each([
  ['Owner', 'O'],
  ['salt & the (pepper)', 'SP'],
  ['Émile de la Rue', 'ÉR'],
  ['The Hedgerow Almanac', 'HA'],
  ['Theo Marsh', 'TM'],
  ['!!!', ''],
])('the initials of %s are %j', (name, letters) => {
  expect(initials(name)).toBe(letters)
})

test('a language that is not a code is shown as the file gave it', () => {
  expect(languageName('Old Norse (reconstructed)')).toBe('Old Norse (reconstructed)')
})
