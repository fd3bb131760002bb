import { useInfiniteQuery, useQuery, useQueryClient } from '@tanstack/react-query'
import { CircleCheck, CirclePause, CircleSlash, Clock, TriangleAlert } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { classes } from '../../ui/classes'
import { FormError } from '../../ui/Field'
import { formatAgo, formatCount, joinFacts } from '../../ui/format'
import { PagedList } from '../../ui/PagedList'
import { Actions } from '../../ui/Panel'
import { ProgressBar } from '../../ui/ProgressBar'
import { Spinner } from '../../ui/Spinner'
import settings from '../scan/Settings.module.css'
import { splitPath } from '../scan/words'
import styles from './Operations.module.css'
import { flaggedFilesQuery, type Operation, operationQuery } from './queries'

type Action = Operation['actions'][number]

const looks: Record<Operation['state'], { name: string; icon: ReactNode; tone?: string }> = {
  waiting: { name: 'Waiting', icon: <Clock /> },
  running: { name: 'Running', icon: <Spinner label="Running" /> },
  paused: { name: 'Paused', icon: <CirclePause /> },
  done: { name: 'Done', icon: <CircleCheck />, tone: settings.good },
  failed: { name: 'Needs attention', icon: <TriangleAlert />, tone: settings.warning },
  cancelled: { name: 'Stopped', icon: <CircleSlash /> },
}

const actionNames: Record<Action, string> = {
  retry: 'Retry',
  pause: 'Pause',
  resume: 'Resume',
  cancel: 'Cancel…',
  dismiss: 'Dismiss',
}

/** One operation, followed live, with what can be done about it. `children` stand beside its buttons. */
export function OperationCard({ id, children }: { id: string; children?: ReactNode }) {
  const { data: operation, error } = useQuery(operationQuery(id))
  const client = useQueryClient()
  const finishedAt = operation?.finished_at
  useEffect(() => {
    if (finishedAt) void client.invalidateQueries({ queryKey: keys.catalog })
  }, [finishedAt, client])
  if (!operation) return error ? <FormError error={error} /> : <Spinner />
  return (
    <ul className={classes(settings.card, settings.list)}>
      <OperationRow operation={operation}>{children}</OperationRow>
    </ul>
  )
}

export function OperationRow({ operation, children }: { operation: Operation; children?: ReactNode }) {
  const { id, title, state, stage, reason, done, total, actions, flagged_files: flagged } = operation
  const [cancelling, setCancelling] = useState(false)
  const send = (action: Action) =>
    unwrap(api.POST(`/api/v1/operations/{id}/${action}`, { params: { path: { id } } }))
  const act = useChange(send, { touches: keys.operations })
  const look = looks[state]
  const underWay = state === 'running' || state === 'paused'

  return (
    <li className={settings.row}>
      <span className={classes(settings.emblem, look.tone)}>{look.icon}</span>
      <div className={classes(settings.lines, styles.body)}>
        <div className={settings.lines}>
          <h3>{title}</h3>
          {reason}
          <small>
            <span role="status">{look.name}</span>
            {' · '}
            {joinFacts(
              underWay && stage,
              underWay && total > 0 && `${done.toLocaleString('en-GB')} of ${total.toLocaleString('en-GB')}`,
              flagged > 0 && formatCount(flagged, 'file'),
              operation.finished_at
                ? formatAgo(operation.finished_at)
                : `asked for ${formatAgo(operation.created_at)}`,
            )}
          </small>
        </div>
        {(state === 'running' || (underWay && total > 0)) && (
          <ProgressBar label={title} percent={total > 0 ? Math.min(100, (done / total) * 100) : undefined} />
        )}
        {flagged > 0 && state !== 'cancelled' && <FlaggedFiles id={id} />}
        {(actions.length > 0 || children) && (
          <Actions>
            {actions.map((action, index) => (
              <Button
                key={action}
                size="small"
                variant={index === 0 ? 'secondary' : 'ghost'}
                isPending={act.isPending && act.variables === action}
                onPress={() => (action === 'cancel' ? setCancelling(true) : act.mutate(action))}
              >
                {actionNames[action]}
              </Button>
            ))}
            {children}
          </Actions>
        )}
      </div>
      {cancelling && (
        <Confirm
          title="Stop this for good?"
          action="Stop it"
          send={() => send('cancel')}
          touches={keys.operations}
          onClose={() => setCancelling(false)}
        >
          <p>
            <strong>{title}</strong> stops between two files. What it has done stays done, and the rest stays
            as it is.
          </p>
        </Confirm>
      )}
    </li>
  )
}

function FlaggedFiles({ id }: { id: string }) {
  return (
    <PagedList query={useInfiniteQuery(flaggedFilesQuery(id))} empty={null}>
      {(files) => (
        <dl className={styles.files}>
          {files.map((file) => (
            <div key={file.id}>
              <dt>{splitPath(file.path).name}</dt>
              <dd>{file.reason}</dd>
              <dd>
                <small>{splitPath(file.path).folder}</small>
              </dd>
            </div>
          ))}
        </dl>
      )}
    </PagedList>
  )
}
