import type { Work } from '../../api/types'

export type Repeat = 'off' | 'all' | 'one'

export interface Entry {
  /** Its place in the order given. It also tells two entries of one track apart. */
  place: number
  work: Work
}

export interface Queue {
  /** In playing order. */
  entries: Entry[]
  index: number
  shuffled: boolean
}

export function createQueue(works: Work[], index: number): Queue {
  const entries = works.map((work, place) => ({ place, work }))
  return { entries, index: Math.max(0, Math.min(index, works.length - 1)), shuffled: false }
}

/** The current entry goes on playing, and all the others follow it in a random order. */
export function shuffle({ entries, index }: Queue, random = Math.random): Queue {
  const order = entries
    .map((entry, i) => ({ entry, rank: i === index ? -1 : random() }))
    .sort((a, b) => a.rank - b.rank)
  return { entries: order.map(({ entry }) => entry), index: 0, shuffled: true }
}

export function unshuffle({ entries, index }: Queue): Queue {
  const ordered = entries.toSorted((a, b) => a.place - b.place)
  return {
    entries: ordered,
    index: ordered.findIndex(({ place }) => place === entries[index]?.place),
    shuffled: false,
  }
}

/** Takes out any entry but the current one. */
export function remove(queue: Queue, index: number): Queue {
  if (index === queue.index) return queue
  const entries = queue.entries.toSpliced(index, 1)
  return { ...queue, entries, index: index < queue.index ? queue.index - 1 : queue.index }
}

/** The index one step away, or undefined past an end of a queue that does not repeat. */
export function neighbour({ entries, index }: Queue, step: 1 | -1, repeat: Repeat): number | undefined {
  if (entries[index + step]) return index + step
  return repeat === 'off' ? undefined : (index + step + entries.length) % entries.length
}

/** Puts titles straight after the current entry, or at the end, in both the shuffled order and the given one. */
export function insert(queue: Queue, works: Work[], where: 'next' | 'last'): Queue {
  const { entries, index } = queue
  const highest = entries.reduce((most, { place }) => Math.max(most, place), -1)
  const after = where === 'next' ? (entries[index]?.place ?? -1) : highest
  const moved = entries.map((entry) =>
    entry.place > after ? { ...entry, place: entry.place + works.length } : entry,
  )
  const added = works.map((work, i) => ({ place: after + 1 + i, work }))
  return { ...queue, entries: moved.toSpliced(where === 'next' ? index + 1 : entries.length, 0, ...added) }
}

/** Swaps an entry with its neighbour. Unless the queue is shuffled, that becomes the given order too. */
export function move(queue: Queue, from: number, step: 1 | -1): Queue {
  const to = from + step
  const [a, b] = [queue.entries[from], queue.entries[to]]
  if (!a || !b) return queue
  const [first, second] = queue.shuffled
    ? [b, a]
    : [
        { ...b, place: a.place },
        { ...a, place: b.place },
      ]
  const index = queue.index === from ? to : queue.index === to ? from : queue.index
  return { ...queue, index, entries: queue.entries.with(from, first).with(to, second) }
}
