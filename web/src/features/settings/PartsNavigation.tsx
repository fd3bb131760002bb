import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { ChevronDown } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { useSession } from '../../api/useSession'
import { TabCount } from '../../ui/Tabs'
import { foldersQuery } from '../scan/queries'
import { groups, type Part } from './parts'
import styles from './Settings.module.css'

/** A column beside the page on a desktop. On a phone it folds away behind the name of the current part. */
export function PartsNavigation({ parts, current }: { parts: Part[]; current: Part }) {
  const [isOpen, setIsOpen] = useState(false)
  const { data: folders = [] } = useQuery({ ...foldersQuery, enabled: useSession().isAdministrator })
  const column = useRef<HTMLElement>(null)
  // In a short window the column scrolls, and must show where one is. scrollIntoView would move the page too.
  useEffect(() => {
    const nav = column.current
    const link = nav?.querySelector<HTMLElement>(`a[href$="${current.to}"]`)
    if (!nav || !link) return
    const fromTop = link.offsetTop - nav.scrollTop
    if (fromTop < 0 || fromTop + link.offsetHeight > nav.clientHeight) {
      nav.scrollTop = link.offsetTop - nav.clientHeight / 2
    }
  }, [current])

  function link({ to, name, icon: Icon, count }: Part) {
    const total = count ? folders.reduce((sum, folder) => sum + folder[count], 0) : 0
    return (
      <li key={to}>
        <Link to={to} activeOptions={{ exact: to !== current.to }} onClick={() => setIsOpen(false)}>
          <Icon size={17} />
          {name} {total > 0 && <TabCount count={total} />}
        </Link>
      </li>
    )
  }

  return (
    <nav ref={column} aria-label="Settings" className={styles.navigation}>
      <button type="button" aria-expanded={isOpen} className={styles.fold} onClick={() => setIsOpen(!isOpen)}>
        <current.icon size={18} />
        <span>
          <span className="visually-hidden">Parts of Settings: </span>
          {current.name}
        </span>
        <ChevronDown size={18} />
      </button>
      <div className={styles.groups}>
        {groups.map((group) => {
          const own = parts.filter((part) => part.group === group)
          return (
            own.length > 0 && (
              <div key={group}>
                <p aria-hidden>{group}</p>
                <ul aria-label={group}>{own.map(link)}</ul>
              </div>
            )
          )
        })}
      </div>
    </nav>
  )
}
