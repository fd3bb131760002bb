import { useQuery, useQueryClient } from '@tanstack/react-query'
import { CircleCheck, CirclePause, Unplug } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { keys } from '../../api/keys'
import { scanQuery } from '../../api/queries'
import { FormError } from '../../ui/Field'
import { formatCount } from '../../ui/format'
import { ProgressBar } from '../../ui/ProgressBar'
import { Spinner } from '../../ui/Spinner'
import styles from './Settings.module.css'
import { describeOutcome, scanPercent } from './words'

export function ScanProgress({ action, offlineCount = 0 }: { action?: ReactNode; offlineCount?: number }) {
  const { data: scan, error } = useQuery(scanQuery)
  useRefreshAfter(scan?.running ?? false)
  if (!scan) return error ? <FormError error={error} /> : <Spinner />

  const outcome = describeOutcome(scan)
  const counted = scan.walking
    ? `${formatCount(scan.found, 'file')} found so far`
    : `${scan.done.toLocaleString('en-GB')} of ${formatCount(scan.found, 'file')}`
  const working = scan.running && !scan.paused
  const atRest = scan.paused
    ? { icon: <CirclePause />, title: 'Waiting for room', note: 'The data folder’s disk is full.' }
    : offlineCount > 0
      ? {
          icon: <Unplug />,
          title: `${formatCount(offlineCount, 'folder')} offline`,
          note: 'Nothing has been forgotten.',
        }
      : {
          icon: <CircleCheck />,
          title: 'Up to date',
          note: outcome ? `Last scan: ${outcome}` : 'New files appear by themselves.',
        }
  return (
    <div className={`${styles.card} ${styles.scan}`}>
      <div className={styles.row}>
        <span className={styles.emblem}>{working ? <Spinner label="Scan" /> : atRest.icon}</span>
        <div className={styles.lines}>
          <strong role="status">{working ? 'Scanning…' : atRest.title}</strong>
          <small>{working ? counted : atRest.note}</small>
        </div>
        {!scan.running && action}
      </div>
      {working && (
        <div className={styles.running}>
          <ProgressBar label="Files read" percent={scanPercent(scan)} />
          <small>{outcome || 'Looking for files'}</small>
          <small>{scan.path}</small>
        </div>
      )}
    </div>
  )
}

/** Folder counts are final only when a scan has ended. */
function useRefreshAfter(running: boolean) {
  const client = useQueryClient()
  const wasRunning = useRef(false)
  useEffect(() => {
    if (wasRunning.current && !running) void client.invalidateQueries({ queryKey: keys.catalog })
    wasRunning.current = running
  }, [running, client])
}
