import { useQueryClient } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { KeyRound, Lock } from 'lucide-react'
import { useEffect, useState } from 'react'
import { useSession } from '../../api/useSession'
import { useOutbox } from '../../progress/ProgressProvider'
import { MenuItem } from '../../ui/Menu'
import { dropVault, lockVault } from './lock'

/** From the moment that the Vault is open, sees to it that this page ends when it locks. */
export function VaultGuard() {
  const client = useQueryClient()
  const outbox = useOutbox()
  const isOpen = useSession().session?.vault === 'open'
  const [wasOpen, setWasOpen] = useState(false)
  if (isOpen && !wasOpen) setWasOpen(true)

  useEffect(() => {
    if (!wasOpen) return
    outbox.stashNothing()
    const watching = import('./watch').then(({ watchVault }) => watchVault(client, outbox))
    watching.catch(() => dropVault(client))
    return () => void watching.then((stop) => stop())
  }, [wasOpen, client, outbox])
  return null
}

/** The account menu's way in and out. A profile with no Vault mode gets neither. */
export function VaultMenuItems() {
  const state = useSession().session?.vault
  const navigate = useNavigate()
  const client = useQueryClient()
  const outbox = useOutbox()
  if (!state) return null
  return (
    <>
      <MenuItem icon={KeyRound} onAction={() => navigate({ to: '/vault' })}>
        Vault
      </MenuItem>
      {state === 'open' && (
        <MenuItem icon={Lock} onAction={() => lockVault(client, outbox)}>
          Lock the Vault
        </MenuItem>
      )}
    </>
  )
}
