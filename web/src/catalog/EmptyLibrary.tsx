import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { FolderPlus, type LucideIcon } from 'lucide-react'
import { scanQuery } from '../api/queries'
import type { Area } from '../api/types'
import { useSession } from '../api/useSession'
import { buttonClass } from '../ui/Button'
import { EmptyState } from '../ui/States'
import { areas } from './areas'

interface Props {
  icon: LucideIcon
  title: string
  holds: string
  /** Absent where any area would do. */
  area?: Area
}

/** Says why there is nothing to show, and what this person can do about it. */
export function EmptyLibrary({ icon, title, holds, area }: Props) {
  const { session, isAdministrator } = useSession()
  const { data: scan } = useQuery({ ...scanQuery, enabled: isAdministrator })

  if (!session?.areas.some((own) => (area ? own === area : own in areas))) {
    return (
      <EmptyState icon={icon} title="Nothing here for you yet">
        Ask whoever looks after Alcove to share some {holds} with you.
      </EmptyState>
    )
  }
  if (scan?.running) {
    return (
      <EmptyState icon={icon} title="Reading your folders">
        Your {holds} appear here as they are found.
      </EmptyState>
    )
  }
  const addFolder = (
    <Link to="/settings" className={buttonClass({ variant: 'primary' })}>
      <FolderPlus />
      Add a folder
    </Link>
  )
  return (
    <EmptyState icon={icon} title={title} action={isAdministrator && addFolder}>
      {isAdministrator
        ? `Show Alcove where you keep your ${holds}, and they appear here.`
        : `When there are ${holds} for you, they appear here.`}
    </EmptyState>
  )
}
