import { Lock } from 'lucide-react'
import { EmptyState } from '../../ui/States'

export function ForCurators() {
  return (
    <EmptyState icon={Lock} title="For curators" level={1}>
      Only a curator or an administrator can change what the library says of a title.
    </EmptyState>
  )
}
