import type { Schemas } from '../../api/types'
import { formatAgo, formatCount, formatDate, joinFacts } from '../../ui/format'

/** Whether a provider is asked, once lookups are on. */
export function isUsable({ enabled, key_url, has_key }: Schemas['Provider']): boolean {
  return enabled && (has_key || !key_url)
}

export function describePause({ tried, unmatched }: Schemas['FirstCheck']): string {
  return `${unmatched} of its first ${formatCount(tried, 'title')} matched nothing, so it may hold home recordings, or be in the wrong kind of library. No more of its names are sent.`
}

export function describeTries(
  { last_tried_at: last, next_retry_at: next }: Pick<Schemas['Match'], 'last_tried_at' | 'next_retry_at'>,
  now = Date.now(),
): string {
  return joinFacts(last && `Last looked up ${formatAgo(last, now)}`, next && describeNext(next, now))
}

function describeNext(moment: string, now: number): string {
  const minutes = Math.ceil((Date.parse(moment) - now) / 60_000)
  if (minutes <= 0) return 'Waiting its turn'
  if (minutes < 60) return `Again in ${formatCount(minutes, 'minute')}`
  if (minutes < 24 * 60) return `Again in ${formatCount(Math.round(minutes / 60), 'hour')}`
  return `Again on ${formatDate(moment)}`
}
