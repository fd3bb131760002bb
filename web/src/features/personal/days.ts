import type { Activity } from '../../api/types'
import { formatDate } from '../../ui/format'

export interface Day {
  name: string
  /** Each is one entry, or the songs of a music session. */
  runs: [Activity, ...Activity[]][]
}

/** Groups history, which is latest first, by the day where the browser is. */
export function byDay(entries: Activity[], now = new Date()): Day[] {
  const yesterday = new Date(now)
  yesterday.setDate(now.getDate() - 1)
  const names = {
    [formatDate(now.toISOString())]: 'Today',
    [formatDate(yesterday.toISOString())]: 'Yesterday',
  }
  const days: Day[] = []
  for (const entry of entries) {
    const date = formatDate(entry.started_at)
    const name = names[date] ?? date
    const day = days.at(-1)
    const run = day?.runs.at(-1)
    if (entry.music_session_id && entry.music_session_id === run?.[0].music_session_id) run.push(entry)
    else if (day?.name === name) day.runs.push([entry])
    else days.push({ name, runs: [[entry]] })
  }
  return days
}
