import type { Work } from '../../../api/types'

/** Sets apart the songs or episodes that lack a number, unless all of them do. */
export function splitUnnumbered(works: Work[]): { ordered: Work[]; unnumbered: Work[] } {
  const ordered = works.filter(({ position }) => position !== null)
  if (ordered.length === 0) return { ordered: works, unnumbered: [] }
  return { ordered, unnumbered: works.filter(({ position }) => position === null) }
}
