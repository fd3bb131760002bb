import type { Schemas } from '../../api/types'
import { formatAgo, formatCount, formatList, joinFacts } from '../../ui/format'

export type Worker = Schemas['WorkerStatus']
type Kind = Schemas['WorkerKind']

const kindNames: Record<string, string> = {
  segments: 'Video while it plays',
  copies: 'Offline copies',
  thumbnails: 'Thumbnails',
  recognition: 'Text recognition',
  alignment: 'Books and audiobooks',
}

export const nameOfKind = ({ kind }: Kind) => kindNames[kind] ?? kind

export function describeKind({ needs, resting, running, done, failed }: Kind): string {
  if (needs.length > 0) return `Needs ${formatList(needs)}`
  return (
    joinFacts(
      running > 0 && `${running} under way`,
      done > 0 && `${done.toLocaleString()} done`,
      failed > 0 && `${failed.toLocaleString()} taken back`,
      resting && 'resting for a minute',
    ) || 'None yet'
  )
}

export function describeWorker(worker: Worker, serverVersion: string | undefined): string {
  switch (worker.state) {
    case 'ready':
      if (worker.kinds.every(({ needs }) => needs.length > 0)) return 'It has none of the programs yet.'
      return `Takes ${formatCount(worker.jobs_at_once, 'job')} of each kind at a time.`
    case 'connecting':
      return 'Connecting…'
    case 'other_version':
      return `It is given no work, as it runs version ${worker.version} and this server runs ${serverVersion}.`
    case 'cannot_reach_server':
      return `It cannot reach this server at ${worker.problem?.replace(/\.$/, '')}. Check its --server option.`
    case 'away':
      return `Away. It was last heard from ${formatAgo(worker.last_seen_at)}.`
  }
}
