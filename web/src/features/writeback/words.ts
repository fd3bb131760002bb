import type { Schemas } from '../../api/types'
import { formatCount } from '../../ui/format'

/** How a list stands, by what most needs saying. */
export function headline({
  pending,
  blocked,
  failed,
  unsupported,
  verified,
}: Schemas['WriteCounts']): string {
  const files = (count: number) => formatCount(count, 'file is', 'files are')
  if (failed > 0) return `${formatCount(failed, 'file')} could not be written`
  if (pending > 0) return `${files(pending)} waiting to be written`
  if (blocked > 0) return `${files(blocked)} held up`
  if (unsupported > 0) return `${formatCount(unsupported, 'file')} cannot take tags`
  return verified > 0 ? 'Every correction is written' : 'No corrections to write'
}

const intervalNames = new Map([
  [15, 'Every 15 minutes'],
  [60, 'Every hour'],
  [360, 'Every 6 hours'],
  [1440, 'Once a day'],
  [0, 'Only when I choose Write now'],
])

/** The usual choices, and the present one if it was set through the API. */
export function intervals(present: number) {
  return [...new Set([...intervalNames.keys(), present])].map((minutes) => ({
    id: String(minutes),
    name: intervalNames.get(minutes) ?? `Every ${formatCount(minutes, 'minute')}`,
  }))
}
