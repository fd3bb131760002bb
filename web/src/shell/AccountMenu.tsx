import { useMutation, useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import {
  CircleHelp,
  Heart,
  History,
  ListCheck,
  LogOut,
  Moon,
  Settings,
  SlidersHorizontal,
  Sun,
  SunMoon,
} from 'lucide-react'
import { useState } from 'react'
import { Button } from 'react-aria-components'
import { api, unwrap } from '../api/client'
import { serverUrl } from '../api/urls'
import { useSession } from '../api/useSession'
import { attentionQuery } from '../features/identify/queries'
import { useListen } from '../features/listen'
import { VaultMenuItems } from '../features/vault/VaultGuard'
import { useOutbox } from '../progress/ProgressProvider'
import { Avatar } from '../ui/Avatar'
import { Menu, MenuItem, MenuSection } from '../ui/Menu'
import { TabCount } from '../ui/Tabs'
import { useReportError } from '../ui/Toasts'
import styles from './AccountMenu.module.css'
import { chooseTheme, savedTheme, themes } from './theme'

const themeLooks = {
  system: { name: 'Match this device', icon: SunMoon },
  light: { name: 'Light', icon: Sun },
  dark: { name: 'Dark', icon: Moon },
}

const ownPages = [
  { to: '/you/my-list', name: 'My list', icon: ListCheck },
  { to: '/you/liked', name: 'Liked', icon: Heart },
  { to: '/you/activity', name: 'Activity', icon: History },
  { to: '/you/preferences', name: 'Preferences', icon: SlidersHorizontal },
] as const

export function AccountMenu() {
  const { session, isAdministrator, mayCurate } = useSession()
  const [isOpen, setIsOpen] = useState(false)
  const reviews = useQuery({ ...attentionQuery, enabled: mayCurate && isOpen }).data?.reviews
  const [theme, setTheme] = useState(savedTheme)
  const navigate = useNavigate()
  const { pause } = useListen()
  const outbox = useOutbox()
  const signOut = useMutation({
    mutationFn: async () => {
      pause()
      await outbox.flush()
      await unwrap(api.DELETE('/api/v1/session'))
    },
    // A fresh page keeps nothing of this person's library in memory.
    onSuccess: () => window.location.assign(serverUrl('sign-in')),
    onError: useReportError(),
  })
  if (!session) return null

  return (
    <Menu
      onOpenChange={setIsOpen}
      trigger={
        <Button aria-label={`Account: ${session.profile.name}`} className={styles.trigger}>
          <Avatar name={session.profile.name} color={session.profile.avatar_color} />
        </Button>
      }
    >
      <MenuSection aria-label="Yours">
        {ownPages.map(({ to, name, icon }) => (
          <MenuItem key={to} icon={icon} onAction={() => navigate({ to })}>
            {name}
          </MenuItem>
        ))}
        <VaultMenuItems />
      </MenuSection>
      <MenuSection title="Appearance" selectionMode="single" selectedKeys={[theme]}>
        {themes.map((choice) => (
          <MenuItem
            key={choice}
            id={choice}
            icon={themeLooks[choice].icon}
            onAction={() => {
              chooseTheme(choice)
              setTheme(choice)
            }}
          >
            {themeLooks[choice].name}
          </MenuItem>
        ))}
      </MenuSection>
      <MenuSection title={session.email ?? session.profile.name}>
        {mayCurate && (
          <MenuItem icon={CircleHelp} textValue="Needs review" onAction={() => navigate({ to: '/review' })}>
            Needs review {reviews ? <TabCount count={reviews} /> : null}
          </MenuItem>
        )}
        {isAdministrator && (
          <MenuItem icon={Settings} onAction={() => navigate({ to: '/settings' })}>
            Settings
          </MenuItem>
        )}
        <MenuItem icon={LogOut} onAction={() => signOut.mutate()}>
          Sign out
        </MenuItem>
      </MenuSection>
    </Menu>
  )
}
