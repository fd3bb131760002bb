import { Link } from '@tanstack/react-router'
import { CloudOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { useSession } from '../../api/useSession'
import { buttonClass } from '../../ui/Button'
import { Note, Statement } from '../../ui/Panel'

interface Props {
  title?: string
  /** What cannot be done meanwhile. */
  children: ReactNode
}

/** Stands where something would have been looked up, and leads whoever may change that to the switch. */
export function LookupsOff({ title = 'Lookups are off', children }: Props) {
  const { isAdministrator } = useSession()
  const settings = isAdministrator && (
    <Link to="/settings/lookups" className={buttonClass({ size: 'small' })}>
      Lookup settings
    </Link>
  )
  return (
    <Statement icon={CloudOff} title={title} actions={settings}>
      <Note>
        {children} {!isAdministrator && 'An administrator can change that in Settings.'}
      </Note>
    </Statement>
  )
}
