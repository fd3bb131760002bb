import { Link, Outlet } from '@tanstack/react-router'
import { Page } from '../../ui/Page'
import { Tabs, tabClass } from '../../ui/Tabs'
import styles from './Personal.module.css'

const parts = [
  { to: '/you/my-list', name: 'My list' },
  { to: '/you/liked', name: 'Liked' },
  { to: '/you/activity', name: 'Activity' },
  { to: '/you/taste', name: 'Taste' },
  { to: '/you/copies', name: 'Offline copies' },
  { to: '/you/apps', name: 'Apps' },
  { to: '/you/devices', name: 'Devices' },
  { to: '/you/connections', name: 'Connections' },
  { to: '/you/preferences', name: 'Preferences' },
  { to: '/you/profile', name: 'Profile' },
  { to: '/you/security', name: 'Security' },
  { to: '/you/data', name: 'Your data' },
] as const

/** The frame around each of a person's own pages. */
export function YouPage() {
  return (
    <Page title="Yours">
      <div className={styles.parts}>
        <Tabs label="Your pages">
          {parts.map(({ to, name }) => (
            <Link key={to} to={to} activeOptions={{ includeSearch: false }} className={tabClass}>
              {name}
            </Link>
          ))}
        </Tabs>
      </div>
      <Outlet />
    </Page>
  )
}
