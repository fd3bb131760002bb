import type { ReactNode } from 'react'
import { type Filter, spaceFeed } from './feed'
import { selectionActions } from './parts'
import { Timeline } from './Timeline'
import { useSpace } from './useSpace'

/** Some of the open space's items. Its children are shown if there are none. */
export function SpaceTimeline({ filter, children }: { filter?: Filter; children?: ReactNode }) {
  const { space, changeable } = useSpace()
  return (
    <Timeline
      feed={spaceFeed({ ...filter, space }, changeable)}
      actions={selectionActions}
      empty={children}
    />
  )
}
