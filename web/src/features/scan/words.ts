import type { Folder, Kind, ScanStatus } from '../../api/types'
import { formatAgo, formatCount, joinFacts } from '../../ui/format'

export const kindNames: Record<Kind, string> = {
  movies: 'Films',
  tv: 'TV shows',
  music: 'Music',
  audiobooks: 'Audiobooks',
  books: 'Books',
  comics: 'Comics',
  youtube: 'YouTube downloads',
  other_videos: 'Other videos',
  other_audio: 'Other audio',
  other_reading: 'Other reading',
  adult_content: 'Adult videos',
}

/** A folder of these joins the View of whoever adds it, rather than a library. */
export const personalKindNames = { photos: 'Photos', personal_videos: 'Home videos' }

export const folderKindNames = { ...kindNames, ...personalKindNames }
export type FolderKind = keyof typeof folderKindNames

export function describeFolder(folder: Folder): string {
  return joinFacts(
    formatCount(folder.file_count, 'file'),
    folder.problem_count > 0 && formatCount(folder.problem_count, 'problem'),
    folder.last_scanned_at ? `scanned ${formatAgo(folder.last_scanned_at)}` : 'not scanned yet',
  )
}

/** What a scan has come across, such as "120 new · 2 could not be read". */
export function describeOutcome(scan: ScanStatus): string {
  const count = (files: number, what: string) => files > 0 && `${files.toLocaleString('en-GB')} ${what}`
  return joinFacts(
    count(scan.added, 'new'),
    count(scan.changed, 'changed'),
    count(scan.moved, 'moved'),
    count(scan.unchanged, 'unchanged'),
    count(scan.missing, 'missing'),
    count(scan.failed, 'could not be read'),
  )
}

/** Nothing while files are still being found, since the share done could then go backwards. */
export function scanPercent({ walking, found, done }: ScanStatus): number | undefined {
  return walking || found === 0 ? undefined : Math.min(100, (done / found) * 100)
}

/** A server's path, with either kind of slash, as a file's name and the folder that holds it. */
export function splitPath(path: string): { folder: string; name: string } {
  const cut = path.lastIndexOf(path.startsWith('/') ? '/' : '\\')
  return { folder: path.slice(0, Math.max(0, cut)), name: path.slice(cut + 1) }
}
