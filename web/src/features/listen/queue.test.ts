import { expect, test } from 'vitest'
import { createQueue, neighbour, remove, shuffle, unshuffle } from './queue'

const order = ({ entries }) => entries.map(({ work }) => work).join('')
const current = ({ entries, index }) => entries[index].work

test('shuffling keeps the current track and every other, and can be undone', () => {
  const ranks = [0.9, 0.1, 0.5, 0.3]
  const shuffled = shuffle(createQueue([...'abcde'], 2), () => ranks.shift())
  expect([order(shuffled), current(shuffled)]).toEqual(['cbeda', 'c'])
  const restored = unshuffle({ ...shuffled, index: 3 })
  expect([order(restored), current(restored)]).toEqual(['abcde', 'd'])
})

test('removing an entry never changes what is playing', () => {
  const queue = createQueue([...'abc'], 1)
  expect([0, 1, 2].map((i) => remove(queue, i)).map((left) => order(left) + current(left))).toEqual([
    'bcb',
    'abcb',
    'abb',
  ])
})

test('the ends meet only when the queue repeats', () => {
  const [first, last] = [createQueue([...'abc'], 0), createQueue([...'abc'], 2)]
  expect([neighbour(first, 1, 'off'), neighbour(first, -1, 'off'), neighbour(last, 1, 'off')]).toEqual([
    1,
    undefined,
    undefined,
  ])
  expect([neighbour(first, -1, 'all'), neighbour(last, 1, 'all')]).toEqual([2, 0])
})
