import { flag, oneOf, type RawSearch, text } from '../../address'
import type { Kind, Library } from '../../api/types'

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

const views = ['titles', 'folders', 'unmatched', 'artists', 'genres'] as const
type View = (typeof views)[number]

/** All that decides what a Watch, Listen or Read grid shows. */
export interface AreaSearch {
  library?: string
  view?: View
  folder?: string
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
    view: oneOf(raw.view, views),
    folder: text(raw.folder),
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

/** Kinds that have no catalogue behind them, so that their owner's folders are their natural order. */
const plainKinds: Kind[] = ['other_videos', 'adult_content', 'other_audio', 'other_reading']

export function offersFolders({ kind }: Library): boolean {
  return kind === 'youtube' || plainKinds.includes(kind)
}

/** The view that the address asks for, if the library has it; otherwise the library's usual one. */
export function viewOf(library: Library | undefined, { view }: AreaSearch): View {
  if (view === 'artists' || view === 'genres') return view
  if (!library || view === 'titles') return 'titles'
  if (view === 'unmatched' && library.unmatched_count > 0) return view
  if (view === 'folders' && offersFolders(library)) return view
  return plainKinds.includes(library.kind) ? 'folders' : 'titles'
}
