import { useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import {
  Bell,
  CircleHelp,
  Heart,
  History,
  ListCheck,
  LogOut,
  Moon,
  Settings,
  ShieldCheck,
  SlidersHorizontal,
  Smartphone,
  Sun,
  SunMoon,
  UserRound,
  Users,
} from 'lucide-react'
import { useState } from 'react'
import { Button } from 'react-aria-components'
import { useSignOut } from '../api/handOver'
import { useSession } from '../api/useSession'
import { attentionQuery } from '../features/identify/queries'
import { useSecureAccountCard } from '../features/notices/SecureAccount'
import { unreadQuery } from '../features/notifications/unread'
import { VaultMenuItems } from '../features/vault/VaultGuard'
import { Menu, MenuItem, MenuSection } from '../ui/Menu'
import { ProfileAvatar } from '../ui/ProfileAvatar'
import { TabCount } from '../ui/Tabs'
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
  { to: '/you/apps', name: 'Connect an app', icon: Smartphone },
  { to: '/you/preferences', name: 'Preferences', icon: SlidersHorizontal },
  { to: '/you/profile', name: 'Profile', icon: UserRound },
  { to: '/you/security', name: 'Security', icon: ShieldCheck },
] as const

export function AccountMenu() {
  const { session, mayCurate, isAdministrator } = useSession()
  const [isOpen, setIsOpen] = useState(false)
  const attention = useQuery({ ...attentionQuery, enabled: mayCurate && isOpen }).data
  const reviews = attention && attention.reviews + attention.suggestions
  const unread = useQuery({
    ...unreadQuery,
    enabled: isAdministrator && !session?.admin_locked && isOpen,
  }).data
  const [theme, setTheme] = useState(savedTheme)
  const navigate = useNavigate()
  const signOut = useSignOut()
  const secureAccount = useSecureAccountCard()
  if (!session) return null

  return (
    <Menu
      onOpenChange={setIsOpen}
      trigger={
        <Button aria-label={`Account: ${session.profile.name}`} className={styles.trigger}>
          <ProfileAvatar profile={session.profile} />
        </Button>
      }
    >
      {secureAccount}
      <MenuItem icon={Users} onAction={() => navigate({ to: '/profiles' })}>
        Switch profile
      </MenuItem>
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
      <MenuSection title={(session.own_profile && session.email) || session.profile.name}>
        {mayCurate && (
          <MenuItem icon={CircleHelp} textValue="Needs review" onAction={() => navigate({ to: '/review' })}>
            Needs review {reviews ? <TabCount count={reviews} /> : null}
          </MenuItem>
        )}
        {isAdministrator && (
          <MenuItem
            icon={Bell}
            textValue="Notifications"
            onAction={() => navigate({ to: '/settings/notifications' })}
          >
            Notifications {unread ? <TabCount count={unread} /> : null}
          </MenuItem>
        )}
        {session.manages_household && (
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
