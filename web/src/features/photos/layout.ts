import { dayOf } from './dates'
import type { Item } from './feed'

export const gap = 3
export const headingHeight = 48

export interface Row {
  top: number
  height: number
  tiles: { item: Item; left: number; width: number }[]
  /** On a heading: all that was taken that day. */
  day?: Item[]
}

const shape = ({ width, height }: Item) => (width && height ? Math.min(Math.max(width / height, 0.5), 3) : 1)

/** Rows that fill the width at about the height wanted, but for each day's last. */
export function justify(items: Item[], width: number, wanted: number): { rows: Row[]; height: number } {
  const days = new Map<string, Item[]>()
  for (const item of items) {
    const day = days.get(dayOf(item))
    if (day) day.push(item)
    else days.set(dayOf(item), [item])
  }
  const rows: Row[] = []
  let top = 0
  for (const day of days.values()) {
    rows.push({ top, height: headingHeight, tiles: [], day })
    top += headingHeight
    let first = 0
    let shapes = 0
    day.forEach((item, index) => {
      shapes += shape(item)
      const filling = (width - gap * (index - first)) / shapes
      const full = filling <= wanted * 1.15
      if (!full && index < day.length - 1) return
      const height = full ? filling : wanted
      let left = 0
      const tiles = day.slice(first, index + 1).map((item) => {
        const tile = { item, left, width: shape(item) * height }
        left += tile.width + gap
        return tile
      })
      rows.push({ top, height: Math.round(height), tiles })
      top += Math.round(height) + gap
      first = index + 1
      shapes = 0
    })
  }
  return { rows, height: top }
}

/** The height of a month of which only the count is known. */
export function estimate(count: number, width: number, wanted: number): number {
  const days = Math.min(30, Math.ceil(count / 8))
  const rows = Math.ceil((count * wanted * 1.25) / Math.max(width, 1) + days / 2)
  return days * headingHeight + rows * (wanted + gap)
}
