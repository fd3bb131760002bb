import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { scanQuery } from '../api/queries'
import { buttonClass } from '../ui/Button'
import { Spinner } from '../ui/Spinner'

export function ScanBadge() {
  const { data: scan } = useQuery(scanQuery)
  if (!scan?.running || scan.paused) return null
  return (
    <Link to="/settings" aria-label="Scanning: see progress" className={buttonClass({ size: 'small' })}>
      <Spinner label="Scan" />
      Scanning
    </Link>
  )
}
