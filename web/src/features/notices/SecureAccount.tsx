import { useNavigate } from '@tanstack/react-router'
import { ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { Header, MenuSection } from 'react-aria-components'
import { useSession } from '../../api/useSession'
import { MenuItem } from '../../ui/Menu'
import styles from './Notices.module.css'
import { useNotices } from './useNotices'

/** A card for the account menu. It is asked for before that opens, so the items do not move under the pointer. */
export function useSecureAccountCard(): ReactNode {
  const { session } = useSession()
  const navigate = useNavigate()
  const { notices, dismiss } = useNotices(Boolean(session?.own_profile && !session.email))
  const notice = notices.find(({ key }) => key === 'secure-account')
  if (!notice) return null
  return (
    <MenuSection className={styles.card}>
      <Header>{notice.text}</Header>
      <MenuItem icon={ShieldCheck} onAction={() => navigate({ href: '/you/security' })}>
        Secure your account
      </MenuItem>
      <MenuItem onAction={() => dismiss(notice.key)}>Not now</MenuItem>
    </MenuSection>
  )
}
