import { expect, test } from 'vitest'
import { createQueue, insert, move, neighbour, remove, shuffle, unshuffle } from './queue'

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

test('songs go in next or last, and stay there when a shuffle is undone', () => {
  const named = (...ids: string[]) => ids.map((id) => ({ id }))
  const order = (queue) => queue.entries.map(({ work }) => work.id).join('')
  const queue = insert(
    insert(
      shuffle(createQueue(named('a', 'b', 'c'), 1), () => 0),
      named('x', 'y'),
      'next',
    ),
    named('z'),
    'last',
  )
  expect([order(queue), order(unshuffle(queue))]).toEqual(['bxyacz', 'abxycz'])
  const moved = move(unshuffle(queue), 1, -1)
  expect([order(unshuffle(moved)), moved.index]).toEqual(['baxycz', 0])
})
