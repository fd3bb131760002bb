import { Outlet, useLocation, useNavigate } from '@tanstack/react-router'
import { Grid2x2, Images } from 'lucide-react'
import { useEffect } from 'react'
import { Button, IconButton } from '../../ui/Button'
import { Menu, MenuItem } from '../../ui/Menu'
import { Page } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { type Density, DensityContext, densities, usualDensity } from './density'
import { frameNotices, headActions, tabs } from './parts'
import { useRemember, useSpace } from './useSpace'
import styles from './View.module.css'
import { ViewTabs } from './ViewTabs'

/** What every page of View has around it. */
export function ViewFrame() {
  const { space, spaces, overview } = useSpace()
  const remember = useRemember()
  const navigate = useNavigate()
  const pathname = useLocation({ select: ({ pathname }) => pathname })
  // A tab is in both spaces, but a Gallery or a document is not.
  const to = tabs.some(({ to }) => to === pathname) ? '.' : '/view'
  const saved = overview.data?.preferences
  const density = saved?.density ?? usualDensity
  const lookingInto = spaces.length > 0 ? space : undefined
  useDocumentTitle('View')
  // Only on a change here, or two devices in different spaces would answer each other for ever.
  useEffect(() => {
    if (lookingInto && lookingInto !== saved?.space) remember({ space: lookingInto })
  }, [lookingInto])

  if (!overview.data)
    return overview.error ? (
      <ErrorState level={1} error={overview.error} onRetry={overview.refetch} />
    ) : (
      <Loading />
    )
  if (!lookingInto) return <EmptyState level={1} icon={Images} title="View is not open to this profile" />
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
              onPress={() => navigate({ to, search: { space: name }, replace: true })}
            >
              {name === 'mine' ? 'Mine' : 'Shared'}
            </Button>
          ))}
        <Menu
          trigger={<IconButton icon={Grid2x2} label="Size of photos" />}
          selectionMode="single"
          selectedKeys={[density]}
        >
          {Object.entries(densities).map(([id, { name }]) => (
            <MenuItem key={id} id={id} onAction={() => remember({ density: id as Density })}>
              {name}
            </MenuItem>
          ))}
        </Menu>
        {[...headActions.entries()].map(([place, Action]) => (
          <Action key={place} space={space} />
        ))}
      </div>
      {[...frameNotices.entries()].map(([place, Notice]) => (
        <Notice key={place} />
      ))}
      <ViewTabs tabs={tabs} />
      <DensityContext value={density}>
        <Outlet />
      </DensityContext>
    </Page>
  )
}
