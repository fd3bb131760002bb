import { useQuery } from '@tanstack/react-query'
import { Cpu, type LucideIcon, Moon, Server, TriangleAlert, Unplug, Waypoints } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useSession } from '../../api/useSession'
import { Copyable } from '../../ui/Copy'
import { Section } from '../../ui/Page'
import { Note, Stack, Statement } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import styles from './Workers.module.css'
import { describeKind, describeWorker, nameOfKind, type Worker } from './words'

const icons: Record<Worker['state'], LucideIcon> = {
  ready: Cpu,
  connecting: Cpu,
  other_version: TriangleAlert,
  cannot_reach_server: TriangleAlert,
  away: Moon,
}

export function WorkerSettings() {
  useDocumentTitle('Workers')
  const { data, error, refetch } = useQuery({
    queryKey: ['workers'],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/system/workers', { signal })),
    staleTime: 0,
    refetchInterval: ({ state }) => (state.data?.broker ? 2000 : false),
  })
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const { broker, workers } = data
  return (
    <>
      <Stack>
        <Broker broker={broker} />
        {workers.map((worker) => (
          <WorkerCard key={worker.id} worker={worker} />
        ))}
      </Stack>
      <Section title="Add a worker">
        <Stack>
          {!broker && (
            <>
              <Note>Run a NATS server with JetStream and a password, and start Alcove again with:</Note>
              <Copyable text="--nats nats://NAME:PASSWORD@BROKER:4222" what="the option" />
            </>
          )}
          <Note>
            On another machine at home, with the same version of Alcove, run this with the same --nats address
            and this server’s own:
          </Note>
          <Copyable text="alcove worker --nats ADDRESS --server http://SERVER:7420" what="the command" />
          <Note>
            A worker is sent the files that it works on, whoever owns them, photos and scanned pages included.
            Anyone at home who can sign in to NATS can be one. Nothing in the Vault is ever sent.
          </Note>
        </Stack>
      </Section>
    </>
  )
}

function Broker({ broker }: { broker: Schemas['WorkerBroker'] | undefined }) {
  if (!broker) {
    return (
      <Statement icon={Server} title="This server does all its own work">
        <p>
          If it is slow to convert video, draw thumbnails, read scans or match audiobooks to books, other
          machines can take that on.
        </p>
      </Statement>
    )
  }
  if (!broker.connected) {
    return (
      <Statement icon={Unplug} title="NATS cannot be used">
        <p className={styles.wrapping}>
          {broker.address}: {broker.problem ?? 'connecting'}.
        </p>
        <Note>The server keeps trying, and does all the work itself meanwhile.</Note>
      </Statement>
    )
  }
  return (
    <Statement icon={Waypoints} title="Heavy work is offered to workers">
      <p className={styles.wrapping}>Through NATS at {broker.address}.</p>
      <Note>The server does whatever no worker is free for, or one does not finish.</Note>
    </Statement>
  )
}

function WorkerCard({ worker }: { worker: Worker }) {
  const { session } = useSession()
  const hasRecord = worker.state === 'ready' || worker.kinds.some((k) => k.running + k.done + k.failed > 0)
  return (
    <Statement icon={icons[worker.state]} title={worker.name}>
      <p className={styles.wrapping}>{describeWorker(worker, session?.version)}</p>
      {hasRecord && (
        <dl className={styles.kinds}>
          {worker.kinds.map((kind) => (
            <div key={kind.kind}>
              <dt>{nameOfKind(kind)}</dt>
              <dd>{describeKind(kind)}</dd>
            </div>
          ))}
        </dl>
      )}
    </Statement>
  )
}
