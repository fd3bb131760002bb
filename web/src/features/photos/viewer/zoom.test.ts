import { expect, test } from 'vitest'
import { moved, swipeOf, whole } from './zoom'

const picture = { width: 4000, height: 2000 }
const stage = { width: 1000, height: 1000 }
const middle = { x: 0, y: 0 }

test('the point under the pointer stays there', () => {
  const at = { x: 200, y: 50 }
  expect(moved(whole, at, at, 4, picture, stage)).toEqual({ scale: 4, x: -600, y: -150 })
})

test('a picture is dragged only to its edges, and not along a side that fits', () => {
  const zoomed = { scale: 2, ...middle }
  expect(moved(zoomed, middle, { x: 900, y: 900 }, 1, picture, stage)).toEqual({ scale: 2, x: 500, y: 0 })
})

test('zoom ends at the whole picture, and at twice its pixels', () => {
  expect(moved({ scale: 3, x: 400, y: 100 }, middle, middle, 0.01, picture, stage)).toEqual(whole)
  expect(moved(whole, middle, middle, 100, picture, stage).scale).toBe(8)
})

test('a short or upward drag asks for nothing', () => {
  const drags = [
    [80, 10],
    [-80, 10],
    [10, 150],
    [30, 0],
    [0, -200],
  ]
  expect(drags.map(([x = 0, y = 0]) => swipeOf({ x, y }))).toEqual([
    'previous',
    'next',
    'close',
    undefined,
    undefined,
  ])
})
