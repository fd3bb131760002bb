import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { HardDrive, TriangleAlert } from 'lucide-react'
import { buttonClass } from '../../ui/Button'
import { formatBytes, formatDate, formatList } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Actions, Fold, Note, Panel, Statement } from '../../ui/Panel'
import { ProgressBar } from '../../ui/ProgressBar'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { StatusLines } from '../plugindisplay/StatusLines'
import { Metrics } from './Metrics'
import { type Disk, statusQuery } from './queries'
import { Row, Rows } from './Rows'
import styles from './Upkeep.module.css'
import { formatMoment } from './words'

export function StatusPage() {
  useDocumentTitle('Status')
  const { data, error, refetch } = useQuery(statusQuery)
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const { disks, data_store: store } = data
  const facts = {
    Alcove: `Version ${data.version}`,
    'Running since': formatMoment(data.started_at).replace(/^./, (initial) => initial.toUpperCase()),
    'Data store version': `${store.version}, since ${formatDate(store.upgraded_at)}`,
    'Data store size': formatBytes(store.store_bytes),
  }
  return (
    <>
      {disks.some(({ state }) => state === 'full') && (
        <Statement icon={TriangleAlert} title="The data folder’s disk is full">
          <p>
            Browsing and playing still work, but changes may not be saved, and scans and lookups wait. Alcove
            carries on by itself once there is room.
          </p>
          <Note>
            Delete something else on that disk, or the folder named cache in the data folder. Leave the folder
            named database as it is.
          </Note>
        </Statement>
      )}
      <Section title="Disks">
        {disks.length > 0 ? (
          <Rows label="Disks">
            {disks.map((disk) => (
              <DiskRow key={disk.path} disk={disk} />
            ))}
          </Rows>
        ) : (
          <Note>The server’s disks do not tell how much room they have.</Note>
        )}
      </Section>
      <StatusLines />
      <Section title="This server">
        <Panel>
          <dl className={styles.facts}>
            {Object.entries(facts).map(([name, value]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        </Panel>
        <div>
          <Metrics />
          <Fold title={data.traces_writes ? 'Writes are being traced' : 'Trace writes to find a fault'}>
            <Note>
              Started with <code>--trace-writes</code>, Alcove logs each change to titles, files and settings.
              That slows scans, so leave it off otherwise.
            </Note>
            <Actions>
              <Link to="/settings/status/writes" className={buttonClass({ size: 'small' })}>
                See the traced writes
              </Link>
            </Actions>
          </Fold>
        </div>
      </Section>
    </>
  )
}

const contents = {
  data: 'the data folder',
  view: 'uploaded photos and documents',
  libraries: 'managed folders',
  import: 'the Import folder',
  backups: 'backups',
}
const warnings = { ok: undefined, low: 'Nearly full: ', full: 'Full: ' }

function DiskRow({ disk: { path, holds, state, free_bytes: free, total_bytes: total } }: { disk: Disk }) {
  return (
    <Row icon={HardDrive} tone={state === 'ok' ? undefined : 'bad'}>
      <h3>
        {warnings[state]}
        {formatBytes(free)} free of {formatBytes(total)}
      </h3>
      <ProgressBar
        label={`Room used on the disk of ${path}`}
        percent={100 - (100 * free) / total}
        className={state === 'ok' ? styles.used : styles.short}
      />
      Holds {formatList(holds.map((what) => contents[what]))}
      <small>{path}</small>
    </Row>
  )
}
