import type { Shape } from './Artwork'

/** In rem: the narrowest cell on a phone and on a desktop, and its height for each unit of width. */
const cells = {
  poster: { phone: 6.5, desktop: 10, height: 3 / 2 },
  square: { phone: 9, desktop: 11.5, height: 1 },
  wide: { phone: 10, desktop: 17, height: 9 / 16 },
}
const captionRem = 3.1

export interface GridLayout {
  columns: number
  gap: number
  rowHeight: number
}

/** Every row has one height, known beforehand, so any scroll position can be restored exactly. */
export function gridLayout(width: number, shape: Shape | 'row', rem: number): GridLayout {
  if (shape === 'row')
    return { columns: Math.max(1, Math.floor(width / (30 * rem))), gap: 2.25 * rem, rowHeight: 9 * rem }
  const cell = cells[shape]
  const phone = width < 36 * rem
  const gap = (phone ? 0.75 : 1.5) * rem
  const narrowest = (phone ? cell.phone : cell.desktop) * rem
  const columns = Math.max(1, Math.floor((width + gap) / (narrowest + gap)))
  const cellWidth = (width - gap * (columns - 1)) / columns
  return { columns, gap, rowHeight: Math.ceil(cellWidth * cell.height + captionRem * rem + gap) }
}
