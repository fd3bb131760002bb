import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { MonitorSmartphone } from 'lucide-react'
import type { Schemas } from '../../api/types'
import { buttonClass } from '../../ui/Button'
import { formatBytes, formatCount, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Fold, Note } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { DeviceRow } from './DeviceRow'
import styles from './Devices.module.css'
import { devicesQuery } from './queries'
import { Rows } from './Rows'
import { fullTitle, qualityNames } from './words'

export function DevicesPage() {
  useDocumentTitle('Devices')
  return (
    <div className={styles.column}>
      <Section
        title="Paired devices"
        aside={
          <Link to="/pair" className={buttonClass({ variant: 'primary', size: 'small' })}>
            Pair a device
          </Link>
        }
      >
        <Rows
          query={useQuery(devicesQuery)}
          empty={
            <EmptyState icon={MonitorSmartphone} title="Nothing is paired">
              An app on a phone or a television shows a short code. Enter it here, and the app gets in without
              your password.
            </EmptyState>
          }
        >
          {(device) => (
            <DeviceRow key={device.id} device={device}>
              {device.downloads.length > 0 && <Downloads downloads={device.downloads} />}
              {device.photo_downloads.count > 0 && (
                <Note>
                  Keeps {formatCount(device.photo_downloads.count, 'photo or video', 'photos and videos')} ·{' '}
                  {formatBytes(device.photo_downloads.stored_bytes)}
                </Note>
              )}
            </DeviceRow>
          )}
        </Rows>
      </Section>
    </div>
  )
}

function Downloads({ downloads }: { downloads: Schemas['Download'][] }) {
  const bytes = downloads.reduce((sum, download) => sum + download.stored_bytes, 0)
  return (
    <Fold title={joinFacts(formatCount(downloads.length, 'download'), formatBytes(bytes))}>
      <ul>
        {downloads.map(({ copy_id, work, quality, stored_bytes }) => (
          <li key={copy_id}>
            <Note>{joinFacts(fullTitle(work), qualityNames[quality], formatBytes(stored_bytes))}</Note>
          </li>
        ))}
      </ul>
    </Fold>
  )
}
