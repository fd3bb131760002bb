import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { FolderPlus, type LucideIcon } from 'lucide-react'
import { scanQuery } from '../api/queries'
import { useSession } from '../api/useSession'
import { buttonClass } from '../ui/Button'
import { EmptyState } from '../ui/States'

/** Says why there is nothing to show, and what this person can do about it. */
export function EmptyLibrary({ icon, title, holds }: { icon: LucideIcon; title: string; holds: string }) {
  const { isAdministrator } = useSession()
  const { data: scan } = useQuery({ ...scanQuery, enabled: isAdministrator })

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
        : `When an administrator adds ${holds}, they appear here.`}
    </EmptyState>
  )
}
