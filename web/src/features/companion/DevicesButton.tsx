import { MonitorSmartphone } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import type { Work } from '../../api/types'
import { IconButton } from '../../ui/Button'

const DevicesDialog = lazy(async () => ({ default: (await import('./DevicesDialog')).DevicesDialog }))

/** The way from a player or a reader to the companion, and to going on elsewhere. */
export function DevicesButton({ work, onToggle }: { work: Work; onToggle?: (isOpen: boolean) => void }) {
  const [isOpen, setOpen] = useState(false)
  function toggle(open: boolean) {
    setOpen(open)
    onToggle?.(open)
  }
  if (work.in_vault) return null
  return (
    <>
      <IconButton icon={MonitorSmartphone} label="Companion and other devices" onPress={() => toggle(true)} />
      <Suspense>{isOpen && <DevicesDialog work={work} onClose={() => toggle(false)} />}</Suspense>
    </>
  )
}
