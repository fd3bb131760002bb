import { dayOf } from './dates'
import type { Item } from './feed'

export const gap = 3
export const headingHeight = 48
/** What a day's heading needs, with its tick. */
const headingWidth = 160
const gapBetweenDays = 20

export interface Row {
  top: number
  height: number
  tiles: { item: Item; left: number; width: number }[]
  /** Each with all that was taken that day. */
  headings: { day: Item[]; left: number }[]
}

const shape = ({ width, height }: Item) => (width && height ? Math.min(Math.max(width / height, 0.5), 3) : 1)

function setAlong(items: Item[], height: number, left: number): Row['tiles'] {
  return items.map((item) => {
    const tile = { item, left, width: shape(item) * height }
    left += tile.width + gap
    return tile
  })
}

/** Breaks items into rows that fill the width, each as near the wanted height as it can be. The last may fall short. */
function breakRows(items: Item[], width: number, wanted: number) {
  const rows: { items: Item[]; height: number; full: boolean }[] = []
  const filling = (row: Item[]) =>
    (width - gap * (row.length - 1)) / row.reduce((sum, item) => sum + shape(item), 0)
  let row: Item[] = []
  const close = () => {
    rows.push({ items: row, height: filling(row), full: true })
    row = []
  }
  for (const item of items) {
    if (row.length > 0 && filling(row) / wanted < wanted / filling([...row, item])) close()
    row.push(item)
    if (filling(row) <= wanted) close()
  }
  if (row.length > 0) rows.push({ items: row, height: wanted, full: false })
  return rows
}

/** Lays out a month. Days of a few photos stand side by side. */
export function justify(items: Item[], width: number, wanted: number, byDay = true) {
  const days = new Map<string, Item[]>()
  for (const item of items) {
    const key = byDay ? dayOf(item) : ''
    if (!days.get(key)?.push(item)) days.set(key, [item])
  }
  const rows: Row[] = []
  let top = 0
  const add = (height: number, space: number): Row => {
    const row = { top, height: Math.round(height), tiles: [], headings: [] }
    rows.push(row)
    top += row.height + space
    return row
  }
  let shared: { heading: Row; row: Row; used: number } | undefined
  for (const day of days.values()) {
    const broken = breakRows(day, width, wanted)
    if (!byDay || broken[0]?.full) {
      shared = undefined
      if (byDay) add(headingHeight, 0).headings.push({ day, left: 0 })
      for (const { items, height } of broken) add(height, gap).tiles = setAlong(items, height, 0)
      continue
    }
    const needed = Math.max(
      headingWidth,
      day.reduce((sum, item) => sum + shape(item) * wanted + gap, -gap),
    )
    if (!shared || shared.used + needed > width) {
      shared = { heading: add(headingHeight, 0), row: add(wanted, gap), used: 0 }
    }
    shared.heading.headings.push({ day, left: shared.used })
    shared.row.tiles.push(...setAlong(day, wanted, shared.used))
    shared.used += needed + gapBetweenDays
  }
  return { rows, height: top }
}

/** The height of a month of which only the count is known. */
export function estimate(count: number, width: number, wanted: number): number {
  const days = Math.min(30, Math.ceil(count / 8))
  const rows = Math.ceil((count * wanted * 1.25) / Math.max(width, 1) + days / 2)
  return days * headingHeight + rows * (wanted + gap)
}

/** Where an arrow key leads from one item of some rows. */
export function neighbour(rows: Row[], id: string, key: string): Item | undefined {
  const lines = rows.map(({ tiles }) => tiles).filter((tiles) => tiles.length > 0)
  const all = lines.flat()
  const at = all.findIndex(({ item }) => item.id === id)
  const from = all[at]
  if (!from) return undefined
  const along = { ArrowLeft: -1, ArrowRight: 1 }[key]
  if (along) return all[at + along]?.item
  const across = { ArrowUp: -1, ArrowDown: 1 }[key]
  const line = across ? lines[lines.findIndex((tiles) => tiles.includes(from)) + across] : undefined
  return line?.findLast(({ left }) => left <= from.left + from.width / 2)?.item
}
