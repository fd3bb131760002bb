// What a player or reader needs to know before it starts: which files, and from where.
import { api, unwrap } from '../api/client'
import type { MediaFile, Progress, WorkDetail } from '../api/types'
import type { Outbox } from './outbox'

export interface OpenOptions {
  editionId?: string
  fromStart?: boolean
  /** A second to start at, counted as the server does, in place of the saved one. */
  at?: number
}

export interface Opening {
  work: WorkDetail
  /** The files of the chosen edition, in playing order. */
  files: MediaFile[]
  /** Where to resume. Absent for a title that is new, finished or started over. */
  saved?: Progress
  /** A trailer or the like: watching it says nothing about one's place in the title. */
  isExtra: boolean
}

export function fetchWork(id: string, signal?: AbortSignal): Promise<WorkDetail> {
  return unwrap(api.GET('/api/v1/works/{id}', { params: { path: { id } }, signal }))
}

/** The title with its newest position: never from a cache, and after this tab's own saves. */
export async function fetchCurrentWork(outbox: Outbox, id: string): Promise<WorkDetail> {
  await outbox.flush()
  return fetchWork(id)
}

/** Chooses the edition asked for, else the one last used, else the first whose drive is online. */
export function planOpening(work: WorkDetail, { editionId, fromStart, at }: OpenOptions = {}): Opening {
  const filesOf = (id: string | undefined) => work.files.filter((file) => file.edition_id === id)
  const online = work.editions.filter(({ id, is_extra }) => !is_extra && !filesOf(id).some((f) => f.offline))
  const edition =
    work.editions.find(({ id }) => id === editionId) ??
    online.find(({ id }) => filesOf(id).some((file) => file.id === work.progress?.file_id)) ??
    online[0] ??
    work.editions[0]
  const isExtra = edition?.is_extra ?? false
  const resumes = !fromStart && !isExtra && !work.progress?.finished
  const place = { cfi: null, page: null, percent: 0, finished: false, file_id: null, updated_at: null }
  const saved = at === undefined ? (resumes ? work.progress : undefined) : { ...place, position_seconds: at }
  return { work, files: filesOf(edition?.id), saved, isExtra }
}
