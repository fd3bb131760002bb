import { useQuery } from '@tanstack/react-query'
import { Link, Outlet } from '@tanstack/react-router'
import { Lock } from 'lucide-react'
import { serverUrl } from '../../api/urls'
import { useSession } from '../../api/useSession'
import { Page } from '../../ui/Page'
import { EmptyState } from '../../ui/States'
import { TabCount, Tabs, tabClass } from '../../ui/Tabs'
import { foldersQuery } from './queries'
import styles from './Settings.module.css'

/** The frame around each part of Settings. */
export function SettingsPage() {
  const { session, isAdministrator } = useSession()
  const { data: folders = [] } = useQuery({ ...foldersQuery, enabled: isAdministrator })
  if (!isAdministrator) {
    return (
      <EmptyState icon={Lock} title="For administrators" level={1}>
        Only an administrator can change libraries and folders.
      </EmptyState>
    )
  }
  const problems = folders.reduce((sum, folder) => sum + folder.problem_count, 0)
  const missing = folders.reduce((sum, folder) => sum + folder.missing_count, 0)
  return (
    <div className={styles.column}>
      <Page title="Settings">
        <div className={styles.parts}>
          <Tabs label="Settings">
            <Link to="/settings" activeOptions={{ exact: true }} className={tabClass}>
              Libraries
            </Link>
            <Link to="/settings/lookups" className={tabClass}>
              Lookups
            </Link>
            <Link to="/settings/vault" className={tabClass}>
              Vault
            </Link>
            <Link to="/settings/problems" className={tabClass}>
              Problems {problems > 0 && <TabCount count={problems} />}
            </Link>
            <Link to="/settings/missing" className={tabClass}>
              Missing {missing > 0 && <TabCount count={missing} />}
            </Link>
            <Link to="/settings/duplicates" className={tabClass}>
              Duplicates
            </Link>
            <Link to="/settings/tools" className={tabClass}>
              Tools
            </Link>
          </Tabs>
        </div>
        <Outlet />
        <p className={styles.colophon}>
          Alcove {session?.version} ·{' '}
          <a href={serverUrl('licences.txt')} className={styles.link}>
            Licences
          </a>
        </p>
      </Page>
    </div>
  )
}
