import { formatCount, formatList } from '../../ui/format'
import type { Destination, Settings } from './queries'

export const backupExtension = '.alcove-backup'

export const weekdays = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']

export function formatMoment(moment: string): string {
  return new Date(moment).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })
}

export function describeSchedule({ frequency, weekday = 0, time }: Settings['schedule']): string {
  if (frequency === 'off') return 'Only when you ask'
  return `Every ${frequency === 'daily' ? 'day' : weekdays[weekday]} at ${time}`
}

export function describeAddress({ kind, path, url = '', bucket }: Destination): string {
  if (kind === 'folder') return path ?? ''
  return kind === 'webdav' ? url : `${[bucket, path].filter(Boolean).join('/')} at ${url}`
}

/** "2 people (Ada and Kit)". */
export function countAndName(names: string[], one: string, many: string): string {
  const shown = names.length > 8 ? [...names.slice(0, 7), `${names.length - 7} more`] : names
  return names.length === 0 ? `no ${many}` : `${formatCount(names.length, one, many)} (${formatList(shown)})`
}
