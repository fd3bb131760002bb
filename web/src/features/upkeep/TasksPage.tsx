import { useInfiniteQuery, useQuery, useQueryClient } from '@tanstack/react-query'
import { Link, useParams } from '@tanstack/react-router'
import {
  CalendarClock,
  CalendarX,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CirclePause,
  TriangleAlert,
} from 'lucide-react'
import { useEffect } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { formatAgo, joinFacts } from '../../ui/format'
import { MoreLink } from '../../ui/MoreLink'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Note } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { noticesKey } from '../notices/useNotices'
import { type Run, runsQuery, statusQuery, type Task, tasksQuery } from './queries'
import { type Look, Row, Rows } from './Rows'
import styles from './Upkeep.module.css'
import { describeLength, formatDay, formatMoment, formatTime, outcomeNames } from './words'

const looks: Record<Run['outcome'], Look> = {
  running: { icon: CircleDashed },
  succeeded: { icon: CircleCheck, tone: 'good' },
  failed: { icon: TriangleAlert, tone: 'bad' },
  skipped: { icon: CircleMinus, tone: 'quiet' },
  interrupted: { icon: CirclePause, tone: 'quiet' },
}

/** The tasks, with the banner kept in step with their failures. */
function useTasks() {
  const query = useQuery(tasksQuery)
  const client = useQueryClient()
  const failures = query.data?.filter((task) => task.last_run?.outcome === 'failed').length
  useEffect(() => {
    if (failures !== undefined) void client.invalidateQueries({ queryKey: noticesKey })
  }, [failures, client])
  return query
}

export function TasksPage() {
  useDocumentTitle('Tasks')
  const { data: tasks, error, refetch } = useTasks()
  const zone = useQuery(statusQuery).data?.time_zone
  if (!tasks) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return (
    <Section
      title="Scheduled tasks"
      aside={
        <MoreLink to="/settings" activeOptions={{ exact: true }}>
          Scans
        </MoreLink>
      }
    >
      <Note>
        Schedules go by the server’s clock{zone && ` (${zone})`}. A run that was missed while it was off is
        made up.
      </Note>
      <Rows label="Tasks">
        {tasks.map((task) => (
          <TaskRow key={task.key} task={task} />
        ))}
      </Rows>
    </Section>
  )
}

export function TaskRow({ task }: { task: Task }) {
  const { key: taskKey, name, description, schedule, last_run: last } = task
  const look: Look = last ? looks[last.outcome] : { icon: CalendarClock, tone: 'quiet' }
  return (
    <Row {...(task.state === 'idle' ? look : looks.running)} aside={<RunNow task={task} />}>
      <h3>
        <Link to="/settings/tasks/$taskKey" params={{ taskKey }}>
          {name}
        </Link>
      </h3>
      <small>
        {description} {schedule}.
      </small>
      {last && (
        <p role="status" className={last.outcome === 'failed' ? styles.bad : undefined}>
          {outcomeNames[last.outcome]} {formatAgo(last.finished_at ?? last.started_at)}. {last.message}
        </p>
      )}
    </Row>
  )
}

const buttonWords = { idle: 'Run now', waiting: 'Waiting', running: 'Running' }

function RunNow({ task: { key, name, state } }: { task: Task }) {
  const run = useChange(
    () => unwrap(api.POST('/api/v1/system/scheduled-tasks/{task}/runs', { params: { path: { task: key } } })),
    { touches: tasksQuery.queryKey },
  )
  return (
    <Button
      size="small"
      className={styles.run}
      isPending={run.isPending || state !== 'idle'}
      onPress={() => run.mutate()}
    >
      {buttonWords[state]} <span className="visually-hidden">{name}</span>
    </Button>
  )
}

export function TaskPage() {
  const { taskKey } = useParams({ strict: false })
  const { data: tasks, error, refetch } = useTasks()
  const task = tasks?.find(({ key }) => key === taskKey)
  useDocumentTitle(task?.name ?? 'Tasks')
  const all = (
    <MoreLink to="/settings/tasks" activeOptions={{ exact: true }}>
      All tasks
    </MoreLink>
  )
  if (!tasks) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  if (!task) return <EmptyState icon={CalendarX} title="There is no such task" action={all} />
  return (
    <Section title={task.name} aside={all}>
      <Rows label="Schedule">
        <Row icon={CalendarClock} aside={<RunNow task={task} />}>
          <h3>{task.schedule}</h3>
          {task.description}
          {task.next_run_at && <small>Next {formatMoment(task.next_run_at)}, your time</small>}
        </Row>
      </Rows>
      <History task={task} />
    </Section>
  )
}

function History({ task }: { task: Task }) {
  return (
    <PagedList query={useInfiniteQuery(runsQuery(task))} empty={<Note>It has not run yet.</Note>}>
      {(runs) => (
        <Rows label="Runs">
          {runs.map((run) => (
            <Row key={run.id} {...looks[run.outcome]}>
              <h3>
                {formatDay(run.started_at)} at {formatTime(run.started_at)}
              </h3>
              {run.message}
              <small>{joinFacts(outcomeNames[run.outcome], describeLength(run))}</small>
            </Row>
          ))}
        </Rows>
      )}
    </PagedList>
  )
}
