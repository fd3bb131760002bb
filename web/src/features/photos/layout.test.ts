import { expect, test } from 'vitest'
import { offsetName, offsetOf, shiftClock } from './dates'
import type { Item } from './feed'
import { justify, neighbour } from './layout'

/** Invented items: so many on each day, in shapes that repeat. */
function month(perDay: number[], shapes = [1.5, 0.75, 1, 5, 0, 1.78, 0.1]): Item[] {
  return perDay
    .flatMap((count, day) => Array<string>(count).fill(`2024-06-${30 - day}T10:00:00Z`))
    .map(
      (captured_at, i) =>
        ({ id: `${i}`, captured_at, width: 100 * (shapes[i % shapes.length] ?? 1), height: 100 }) as Item,
    )
}

test.each([200, 358, 800, 1900])(
  'at %i px each item is placed once, in order, and nothing overlaps',
  (width) => {
    for (const wanted of [72, 210, 320]) {
      const items = month([1, 2, 40, 1, 1, 1, 7, 3])
      const { rows, height } = justify(items, width, wanted)
      expect(rows.flatMap(({ tiles }) => tiles.map(({ item }) => item))).toEqual(items)
      expect(rows.flatMap(({ headings }) => headings.flatMap(({ day }) => day))).toEqual(items)
      rows.forEach((row, i) => {
        expect(row.top + row.height).toBeLessThanOrEqual(rows[i + 1]?.top ?? height)
        row.tiles.forEach((tile, j) => {
          expect(tile.left + tile.width).toBeLessThan((row.tiles[j + 1]?.left ?? width) + 0.01)
        })
      })
    }
  },
)

test('every row of a long day but its last fills the width, near the height wanted', () => {
  const full = justify(month([60], [1.5, 0.75]), 1200, 200).rows.slice(1, -1)
  expect(full.length).toBeGreaterThan(8)
  for (const { tiles, height } of full) {
    expect((tiles.at(-1)?.left ?? 0) + (tiles.at(-1)?.width ?? 0)).toBeCloseTo(1200)
    expect(Math.abs(height - 200)).toBeLessThan(30)
  }
})

test('short days share a row, and an arranged feed has no headings', () => {
  const items = month([1, 2, 1], [1])
  expect(
    justify(items, 1000, 200).rows.map(({ headings, tiles }) => [headings.length, tiles.length]),
  ).toEqual([
    [3, 0],
    [0, 4],
  ])
  expect(justify(items, 1000, 200, false).rows.flatMap(({ headings }) => headings)).toEqual([])
})

test('arrows move along a row and across headings, and stop at the ends', () => {
  const { rows } = justify(month([3, 2], [1]), 306, 100)
  const from = (id: string) =>
    ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'].map((key) => neighbour(rows, id, key)?.id)
  expect(from('2')).toEqual(['1', '3', undefined, '4'])
  expect(from('4')).toEqual(['3', undefined, '1', undefined])
})

test('times are those on the spot', () => {
  const offsets = ['-03:30', 'Z', '+05:45'].map((zone) =>
    offsetOf({ captured_at: `2024-06-01T10:00:00${zone}` }),
  )
  expect(offsets.map(offsetName)).toEqual(['-03:30', '+00:00', '+05:45'])
  expect(shiftClock('2024-03-01T00:30:00', -3600)).toBe('2024-02-29T23:30:00')
  expect(shiftClock('2024-03-01T00:30:00', 1e15)).toBeUndefined()
})
