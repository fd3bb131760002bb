import { Link, Outlet, useNavigate } from '@tanstack/react-router'
import { Archive, EyeOff, Grid2x2, Heart, Images, type LucideIcon, Trash2 } from 'lucide-react'
import { Button, IconButton } from '../../ui/Button'
import { Menu, MenuItem } from '../../ui/Menu'
import { Page } from '../../ui/Page'
import { usePreference } from '../../ui/preference'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { Tabs, tabClass } from '../../ui/Tabs'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { densities, densityPreference } from './density'
import { type Filter, spaceFeed } from './feed'
import { headActions, selectionActions, tabs, trashActions } from './parts'
import { Timeline } from './Timeline'
import styles from './Timeline.module.css'
import { useSpace } from './useSpace'

export function ViewFrame() {
  const { space, spaces, overview } = useSpace()
  const [density, setDensity] = usePreference(densityPreference)
  const navigate = useNavigate()
  useDocumentTitle('View')
  if (!overview.data)
    return overview.error ? (
      <ErrorState level={1} error={overview.error} onRetry={overview.refetch} />
    ) : (
      <Loading />
    )
  if (spaces.length === 0)
    return <EmptyState level={1} icon={Images} title="View is not open to this profile" />
  return (
    <Page>
      <div className={styles.head}>
        <h1>View</h1>
        {spaces.length > 1 &&
          spaces.map(({ name }) => (
            <Button
              key={name}
              size="small"
              variant={name === space ? 'secondary' : 'ghost'}
              aria-pressed={name === space}
              onPress={() =>
                navigate({ to: '/view', search: { space: name === 'shared' ? name : undefined } })
              }
            >
              {name === 'mine' ? 'Mine' : 'Shared'}
            </Button>
          ))}
        <Menu
          trigger={<IconButton icon={Grid2x2} label="Size of photos" />}
          selectionMode="single"
          selectedKeys={[density]}
        >
          {densities.map((size) => (
            <MenuItem key={size} id={size} onAction={() => setDensity(size)}>
              {{ small: 'Small', medium: 'Medium', large: 'Large' }[size]}
            </MenuItem>
          ))}
        </Menu>
        {[...headActions.entries()].map(([place, Action]) => (
          <Action key={place} space={space} />
        ))}
      </div>
      <Tabs label="View">
        {tabs.map(({ to, name }) => (
          <Link
            key={name}
            to={to}
            activeOptions={{ exact: to === '/view', includeSearch: false }}
            className={tabClass}
          >
            {name}
          </Link>
        ))}
      </Tabs>
      <Outlet key={density} />
    </Page>
  )
}

function Photos({
  filter,
  icon,
  title,
  children,
}: {
  filter?: Filter
  icon: LucideIcon
  title: string
  children: string
}) {
  const { space, changeable } = useSpace()
  return (
    <Timeline
      feed={spaceFeed({ ...filter, space }, changeable)}
      actions={selectionActions}
      empty={
        <EmptyState icon={icon} title={title}>
          {children}
        </EmptyState>
      }
    />
  )
}

export const PhotosPage = () => (
  <Photos icon={Images} title="No photos yet">
    Photos and home videos appear here, the latest first.
  </Photos>
)
export const FavouritesPage = () => (
  <Photos filter={{ favorite: true }} icon={Heart} title="No favourites yet">
    Press the heart on a photo to find it here.
  </Photos>
)
export const ArchivePage = () => (
  <Photos filter={{ state: ['archived'] }} icon={Archive} title="Nothing is archived">
    Archive a photo to keep it out of the timeline.
  </Photos>
)
export const HiddenPage = () => (
  <Photos filter={{ state: ['hidden'] }} icon={EyeOff} title="Nothing is hidden">
    A hidden photo leaves every other list, Gallery and link.
  </Photos>
)

export function TrashPage() {
  const { space, changeable } = useSpace()
  return (
    <>
      {changeable && trashActions.length > 0 && (
        <div>
          {[...trashActions.entries()].map(([place, Action]) => (
            <Action key={place} space={space} />
          ))}
        </div>
      )}
      <Photos filter={{ state: ['trashed'] }} icon={Trash2} title="The Trash is empty">
        What you move here can be restored.
      </Photos>
    </>
  )
}
