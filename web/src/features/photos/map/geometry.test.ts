import { expect, test } from 'vitest'
import { spread, unwrapRing, wholeTiles } from './geometry'

test('a coast runs on past the 180th meridian, and one round the pole is closed', () => {
  const longitudes = (ring: number[]) => unwrapRing(ring.map((longitude) => [longitude, 60])).map(([x]) => x)
  expect(longitudes([170, 179, -178, 170])).toEqual([170, 179, 182, 170])
  expect(longitudes([-180, -60, 60, -180])).toEqual([-180, -60, 60, 180, 180, -180])
})

test('a view grows to whole tiles, and stays within the world', () => {
  expect(wholeTiles([-400, -89, 400, 89], 1)).toEqual([-180, -90, 180, 90])
  const [west, south, east, north] = wholeTiles([2, 48, 3, 49], 4)
  expect([west, east]).toEqual([0, 22.5])
  expect(south).toBeCloseTo(40.98)
  expect(north).toBeCloseTo(55.78)
})

test('markers that would cover each other part, and the rest stay', () => {
  const points = [
    { x: 100, y: 0 },
    { x: 110, y: 4 },
    { x: 100, y: 200 },
  ]
  expect(spread(points, 60)).toEqual([
    { x: 75, y: 0 },
    { x: 135, y: 4 },
    { x: 100, y: 200 },
  ])
})
