import { Navigate, Outlet, useMatches } from '@tanstack/react-router'
import { Lock } from 'lucide-react'
import { serverUrl } from '../../api/urls'
import { useSession } from '../../api/useSession'
import { classes } from '../../ui/classes'
import { Page } from '../../ui/Page'
import { EmptyState } from '../../ui/States'
import { NoticeBanners } from '../notices/NoticeBanners'
import { AdminLock, useLockOnLeave } from '../profiles/AdminLock'
import { PartsNavigation } from './PartsNavigation'
import { partAt, parts } from './parts'
import styles from './Settings.module.css'

/** The frame around each part of Settings. */
export function SettingsPage() {
  const { session, isAdministrator } = useSession()
  // The address itself changes before the page does.
  const current = partAt(useMatches({ select: (matches) => matches.at(-1)?.pathname ?? '' }))
  useLockOnLeave('/settings')

  if (!session?.manages_household) {
    return (
      <EmptyState icon={Lock} title="For administrators" level={1}>
        Only an administrator can change libraries and people.
      </EmptyState>
    )
  }
  if (session.admin_locked) return <AdminLock session={session} />
  const own = parts.filter((part) => isAdministrator || part.forHouseholds)
  if (!current) return null
  if (!own.includes(current)) return <Navigate to="/settings/people" replace />

  return (
    <div className={classes(styles.frame, own.length > 1 && styles.beside)}>
      <Page title="Settings">
        <div className={styles.columns}>
          {own.length > 1 && <PartsNavigation parts={own} current={current} />}
          <div className={styles.part}>
            <NoticeBanners />
            <Outlet />
            <p className={styles.colophon}>
              Alcove {session.version} · <a href={serverUrl('licences.txt')}>Licences</a>
            </p>
          </div>
        </div>
      </Page>
    </div>
  )
}
