import { flag, oneOf, type RawSearch, text } from '../../address'

export const sorts = [
  { id: 'title', name: 'Title', natural: 'A to Z', reversed: 'Z to A' },
  { id: 'added', name: 'Date added', natural: 'Newest first', reversed: 'Oldest first' },
  { id: 'year', name: 'Year', natural: 'Newest first', reversed: 'Oldest first' },
  { id: 'played', name: 'Last opened', natural: 'Latest first', reversed: 'Earliest first' },
] as const

export const states = [
  { id: 'unstarted', name: 'Not started' },
  { id: 'in_progress', name: 'In progress' },
  { id: 'finished', name: 'Finished' },
] as const

/** All that decides what a Watch, Listen or Read grid shows. */
export interface AreaSearch {
  library?: string
  sort?: (typeof sorts)[number]['id']
  reverse?: boolean
  genre?: string
  decade?: number
  state?: (typeof states)[number]['id']
}

/** A value that makes no sense is dropped, so a mangled bookmark still opens the grid. */
export function parseAreaSearch(raw: RawSearch): AreaSearch {
  return {
    library: text(raw.library),
    sort: oneOf(
      raw.sort,
      sorts.map(({ id }) => id),
    ),
    reverse: flag(raw.reverse),
    genre: text(raw.genre),
    decade: /^[1-9]\d{1,2}0$/.test(String(raw.decade)) ? Number(raw.decade) : undefined,
    state: oneOf(
      raw.state,
      states.map(({ id }) => id),
    ),
  }
}
