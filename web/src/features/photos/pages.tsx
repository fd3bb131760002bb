// The pages that are one list and no more.
import { Link } from '@tanstack/react-router'
import { Archive, EyeOff, Heart, Images, Trash2 } from 'lucide-react'
import { useSession } from '../../api/useSession'
import { buttonClass } from '../../ui/Button'
import { Actions } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { emptyActions, trashActions } from './parts'
import { SpaceTimeline } from './SpaceTimeline'
import { OnThisDay } from './search/OnThisDay'
import { useSpace } from './useSpace'

export function PhotosPage() {
  const { space } = useSpace()
  const { isAdministrator } = useSession()
  const ways = (
    <>
      {[...emptyActions.entries()].map(([place, Action]) => (
        <Action key={place} space={space} />
      ))}
      {space === 'mine' && isAdministrator && (
        <Link to="/view/folders" className={buttonClass()}>
          Add a folder
        </Link>
      )}
    </>
  )
  return (
    <>
      <OnThisDay />
      <SpaceTimeline>
        <EmptyState icon={Images} title="No photos yet" action={ways}>
          {space === 'mine'
            ? 'Your photos and home videos appear here, and nobody else sees them.'
            : 'What the household sends to its Shared Library appears here.'}
        </EmptyState>
      </SpaceTimeline>
    </>
  )
}

export const FavouritesPage = () => (
  <SpaceTimeline filter={{ favorite: true }}>
    <EmptyState icon={Heart} title="No favourites yet">
      Press the heart on a photo to find it here.
    </EmptyState>
  </SpaceTimeline>
)

export const ArchivePage = () => (
  <SpaceTimeline filter={{ state: ['archived'] }}>
    <EmptyState icon={Archive} title="Nothing is archived">
      Archive a photo to keep it out of the timeline.
    </EmptyState>
  </SpaceTimeline>
)

export const HiddenPage = () => (
  <SpaceTimeline filter={{ state: ['hidden'] }}>
    <EmptyState icon={EyeOff} title="Nothing is hidden">
      A hidden photo leaves every other list, Gallery and link.
    </EmptyState>
  </SpaceTimeline>
)

export function TrashPage() {
  const { space, changeable } = useSpace()
  return (
    <>
      {changeable && (
        <Actions>
          {[...trashActions.entries()].map(([place, Action]) => (
            <Action key={place} space={space} />
          ))}
        </Actions>
      )}
      <SpaceTimeline filter={{ state: ['trashed'] }}>
        <EmptyState icon={Trash2} title="The Trash is empty">
          What you move here can be restored.
        </EmptyState>
      </SpaceTimeline>
    </>
  )
}
