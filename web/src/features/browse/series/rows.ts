import type { Schemas, Work } from '../../../api/types'

type Entry = Schemas['ManifestEntry']

/** One card: a title of the manifest, owned if it has a `workId`; or an owned one that the manifest lacks. */
export interface Slot {
  key: string
  entry?: Entry
  workId?: string
}

function slotsIn(entries: Entry[], scopes: Entry['scope'][]): Slot[] {
  return scopes.flatMap((scope) =>
    entries.flatMap((entry, index): Slot[] => {
      if (entry.scope !== scope) return []
      if (entry.work_ids.length === 0) return [{ key: String(index), entry }]
      return entry.work_ids.map((workId) => ({ key: `${index} ${workId}`, entry, workId }))
    }),
  )
}

/** A Series' rows of cards. Every owned title is in one of them. */
export function rowsOf(entries: Entry[], owned: Pick<Work, 'id'>[]): { title: string; slots: Slot[] }[] {
  const listed = new Set(entries.flatMap(({ work_ids }) => work_ids))
  const unlisted = owned.filter(({ id }) => !listed.has(id)).map(({ id }) => ({ key: id, workId: id }))
  return [
    { title: 'Titles in order', slots: slotsIn(entries, ['MainSequence', 'Unpositioned']) },
    { title: 'Also in your library', slots: unlisted },
    { title: 'Alongside the Series', slots: slotsIn(entries, ['Supplementary']) },
    { title: 'Collected in its volumes', slots: slotsIn(entries, ['CollectedContent']) },
    { title: 'Elsewhere in the franchise', slots: slotsIn(entries, ['BroaderContext']) },
  ].filter(({ slots }) => slots.length > 0)
}
