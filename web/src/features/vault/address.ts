import { flag, oneOf, type RawSearch, text } from '../../address'

/** Only ids go in the address, since the browser's history outlasts the lock. */
export interface VaultSearch {
  library?: string
  performer?: string
  studio?: string
  tag?: string
  unmatched?: true
  listed?: true
  sort?: 'title' | 'year' | 'played'
}

export function parseVaultSearch(raw: RawSearch): VaultSearch {
  return {
    library: text(raw.library),
    performer: text(raw.performer),
    studio: text(raw.studio),
    tag: text(raw.tag),
    unmatched: flag(raw.unmatched),
    listed: flag(raw.listed),
    sort: oneOf(raw.sort, ['title', 'year', 'played']),
  }
}
