import { formatCount, joinFacts } from '../../ui/format'
import type { FolderMode, Run } from './queries'

export function runTitle({ stage, undoes, automatic }: Run): string {
  if (undoes) return 'Undo'
  if (stage === 'planning' || stage === 'previewed') return 'Preview'
  return automatic ? 'New files' : 'Organising'
}

export function describeRun({ stage, undoes, undone_by, counts }: Run): string {
  if (stage === 'planning') return 'Working out the moves'
  const moved = stage !== 'ended' ? 'to move' : undoes ? 'put back' : 'moved'
  return joinFacts(
    `${formatCount(counts.moves, 'file')} ${moved}`,
    counts.sidecars > 0 && formatCount(counts.sidecars, 'sidecar'),
    counts.clashes > 0 && formatCount(counts.clashes, 'name clash', 'name clashes'),
    counts.copies > 0 &&
      `${formatCount(counts.copies, 'exact copy', 'exact copies')} ${stage === 'ended' ? 'removed' : 'to remove'}`,
    counts.failed > 0 && `${counts.failed.toLocaleString('en-GB')} failed`,
    undone_by && 'undone since',
  )
}

export function describeMode({
  library_name,
  managed,
  destination,
  files_arrivals,
  held,
}: FolderMode): string {
  return joinFacts(
    library_name || 'Mixed',
    managed ? 'Managed' : 'Read-only',
    destination && 'takes imports',
    files_arrivals && 'organises new files',
    managed && held && 'held by its first check',
  )
}
