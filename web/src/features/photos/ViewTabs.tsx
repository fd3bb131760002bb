import { Link, useLocation, useNavigate } from '@tanstack/react-router'
import { ChevronDown } from 'lucide-react'
import { useSyncExternalStore } from 'react'
import { Button } from 'react-aria-components'
import { Menu, MenuItem } from '../../ui/Menu'
import { Tabs, tabClass } from '../../ui/Tabs'
import type { ViewTab } from './parts'
import styles from './View.module.css'

const wideScreen = matchMedia('(min-width: 44rem)')

function onResize(changed: () => void) {
  wideScreen.addEventListener('change', changed)
  return () => wideScreen.removeEventListener('change', changed)
}

/** The main pages of View in a row, and the rest in a menu that takes the name of the one that is open. */
export function ViewTabs({ tabs }: { tabs: ViewTab[] }) {
  const navigate = useNavigate()
  const pathname = useLocation({ select: ({ pathname }) => pathname })
  const wide = useSyncExternalStore(onResize, () => wideScreen.matches)
  const inRow = tabs.filter(({ row }) => row === 'always' || (row === 'wide' && wide))
  const inMenu = tabs.filter((tab) => !inRow.includes(tab))
  const open = inMenu.find(({ to }) => `${pathname}/`.startsWith(`${to}/`))
  return (
    <Tabs label="View">
      {inRow.map(({ to, name }) => (
        <Link
          key={name}
          to={to}
          activeOptions={{ exact: to === '/view', includeSearch: false }}
          className={tabClass}
        >
          {name}
        </Link>
      ))}
      <Menu
        placement="bottom start"
        selectionMode="single"
        selectedKeys={open ? [open.name] : []}
        trigger={
          <Button
            className={`${tabClass} ${styles.more}`}
            aria-label={open ? `${open.name}, and more of View` : 'More of View'}
            aria-current={open && 'page'}
          >
            {open?.name ?? 'More'}
            <ChevronDown size={16} />
          </Button>
        }
      >
        {inMenu.map(({ to, name, icon }) => (
          <MenuItem key={name} id={name} icon={icon} onAction={() => navigate({ to })}>
            {name}
          </MenuItem>
        ))}
      </Menu>
    </Tabs>
  )
}
