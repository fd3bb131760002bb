import { Link, Outlet } from '@tanstack/react-router'
import { MonitorSmartphone } from 'lucide-react'
import { useSyncExternalStore } from 'react'
import { useSession } from '../api/useSession'
import { PlayerBar } from '../features/listen'
import { useSearchShortcut } from '../features/search/useSearchShortcut'
import { iconButtonClass } from '../ui/Button'
import { Logo } from '../ui/Logo'
import { UploadTray } from '../uploads/UploadsProvider'
import { AccountMenu } from './AccountMenu'
import { Navigation } from './Navigation'
import { ScanBadge } from './ScanBadge'
import styles from './Shell.module.css'
import { usePageFocus } from './usePageFocus'

export function Shell() {
  const { isAdministrator } = useSession()
  const scrolled = useSyncExternalStore(subscribeToScroll, () => window.scrollY > 8)
  const main = usePageFocus()
  useSearchShortcut()

  return (
    <div className={styles.shell}>
      <header className={styles.header} data-theme="inherit" data-scrolled={scrolled || undefined}>
        <button type="button" className={styles.skip} onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <Link to="/" activeOptions={{ exact: true }} className={styles.logo}>
          <Logo />
        </Link>
        <Navigation placement="top" />
        {isAdministrator && <ScanBadge />}
        <Link to="/companion" aria-label="Companion" title="Companion" className={iconButtonClass()}>
          <MonitorSmartphone />
        </Link>
        <AccountMenu />
      </header>
      <main ref={main} tabIndex={-1} className={styles.main}>
        <Outlet />
      </main>
      <div className={styles.dock}>
        <UploadTray />
        <PlayerBar />
        <Navigation placement="bottom" />
      </div>
    </div>
  )
}

function subscribeToScroll(onScroll: () => void) {
  window.addEventListener('scroll', onScroll, { passive: true })
  return () => window.removeEventListener('scroll', onScroll)
}
