import { Link } from '@tanstack/react-router'
import { House, Images, LibraryBig, Search } from 'lucide-react'
import { useSession } from '../api/useSession'
import { areas } from '../catalog/areas'
import styles from './Navigation.module.css'

/** The top level: in the header on a desktop, a tab bar on a phone. Only one placement shows at a time. */
export function Navigation({ placement }: { placement: 'top' | 'bottom' }) {
  const { session } = useSession()
  const ownAreas = (['watch', 'listen', 'read'] as const).filter((area) => session?.areas.includes(area))
  const places = [
    { to: '/', name: 'Home', icon: House },
    ...ownAreas.map((area) => ({ to: `/${area}` as const, ...areas[area] })),
    ...(session?.areas.includes('view') ? [{ to: '/view', name: 'View', icon: Images } as const] : []),
    { to: '/collections', name: 'Collections', icon: LibraryBig },
  ] as const

  return (
    <nav aria-label="Main" className={styles[placement]}>
      {places.map(({ to, name, icon: Icon }) => (
        <Link
          key={to}
          to={to}
          activeOptions={{ exact: to !== '/view', includeSearch: false }}
          className={styles.place}
        >
          <Icon />
          {name}
        </Link>
      ))}
      <Link to="/search" aria-keyshortcuts="/" className={`${styles.place} ${styles.search}`}>
        <Search />
        Search
      </Link>
    </nav>
  )
}
