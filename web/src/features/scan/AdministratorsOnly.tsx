import { Lock } from 'lucide-react'
import { EmptyState } from '../../ui/States'

export function AdministratorsOnly() {
  return (
    <EmptyState icon={Lock} title="For administrators" level={1}>
      Only an administrator can change libraries and folders.
    </EmptyState>
  )
}
