import type { SavedPlace } from '../useSavePlace'

/**
 * The pages seen together, in reading order and counted from 1. As in print, the cover stands
 * alone and the rest pair off; a wide picture is a spread already.
 */
export function groupPages(count: number, paired: boolean, wide: ReadonlySet<number>): number[][] {
  const groups: number[][] = []
  for (let page = 1; page <= count; page++) {
    const pairs = paired && page > 1 && page < count && !wide.has(page) && !wide.has(page + 1)
    groups.push(pairs ? [page, ++page] : [page])
  }
  return groups
}

/** The saved page. A place saved in another format of the title is carried over by its percentage. */
export function resumePage(saved: SavedPlace | undefined, fileId: string, count: number): number {
  if (!saved) return 1
  const sameFile = (saved.file_id ?? fileId) === fileId
  const page = (sameFile && saved.page) || Math.round((saved.percent / 100) * count)
  return Math.max(1, Math.min(count, page))
}
