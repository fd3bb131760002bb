import { formatDate, formatDuration } from '../../ui/format'
import type { Run, Write } from './queries'

const dayMs = 24 * 60 * 60 * 1000

export function formatTime(moment: string): string {
  return new Date(moment).toLocaleTimeString('en-GB', { timeStyle: 'short' })
}

/** "Today", "Yesterday", "Tomorrow" or the date, where the browser is. */
export function formatDay(moment: string, now = new Date()): string {
  const midnight = (date: Date) => new Date(date).setHours(0, 0, 0, 0)
  const away = Math.round((midnight(new Date(moment)) - midnight(now)) / dayMs)
  return ['Yesterday', 'Today', 'Tomorrow'][away + 1] ?? formatDate(moment)
}

/** "today at 03:00", to go within a sentence. */
export function formatMoment(moment: string, now = new Date()): string {
  return `${formatDay(moment, now).replace(/^[TY]/, (initial) => initial.toLowerCase())} at ${formatTime(moment)}`
}

export const outcomeNames: Record<Run['outcome'], string> = {
  running: 'Running',
  succeeded: 'Done',
  failed: 'Failed',
  skipped: 'Skipped',
  interrupted: 'Interrupted',
}

/** How long a run took, unless that was no time at all. */
export function describeLength({ started_at, finished_at, outcome }: Run): string | undefined {
  const seconds = finished_at ? (Date.parse(finished_at) - Date.parse(started_at)) / 1000 : 0
  return seconds >= 1 && outcome !== 'interrupted' ? `took ${formatDuration(seconds)}` : undefined
}

/** The columns that a write changed, or all that a new or deleted row has a value in. */
export function describeChanges({ old, new: now }: Write): [column: string, change: string][] {
  const show = (value: unknown) => (value === null ? 'null' : String(value))
  return Object.entries(now ?? old ?? {}).flatMap(([column, value]): [string, string][] => {
    if (old && now) return old[column] === value ? [] : [[column, `${show(old[column])} → ${show(value)}`]]
    return value === null ? [] : [[column, show(value)]]
  })
}
