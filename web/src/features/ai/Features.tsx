import { useQuery, useQueryClient } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { formatAgo } from '../../ui/format'
import { Actions, Note } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { useApproval } from '../approvals/useApproval'
import { type Task, tasksQuery } from '../upkeep/queries'
import styles from './LocalAI.module.css'
import { type Feature, localAIKey } from './queries'

export function Features({ features, ready }: { features: Feature[]; ready: boolean }) {
  const tasks = useQuery(tasksQuery).data
  return (
    <ul aria-label="Features" className={styles.features}>
      {features.map((feature) => (
        <FeatureRow
          key={feature.key}
          feature={feature}
          ready={ready}
          task={tasks?.find(({ key }) => key === feature.key)}
        />
      ))}
    </ul>
  )
}

function FeatureRow({ feature, task, ready }: { feature: Feature; task?: Task; ready: boolean }) {
  const { key, name, description, state } = feature
  const params = { path: { feature: key } }
  const client = useQueryClient()
  const { approving, question } = useApproval()
  const [withdrawing, setWithdrawing] = useState(false)
  const change = useChange(
    async (enabled: boolean) => {
      await approving((approval) =>
        unwrap(api.PUT('/api/v1/local-ai/features/{feature}', { params, body: { enabled, approval } })),
      )
      await client.invalidateQueries({ queryKey: tasksQuery.queryKey })
    },
    { touches: localAIKey },
  )
  return (
    <li>
      <Switch
        isSelected={change.isPending ? change.variables : state === 'on'}
        isDisabled={!ready}
        onChange={(enabled) => change.mutate(enabled)}
        hint={description}
      >
        <strong>{name}</strong>
      </Switch>
      {state === 'needs_approval' && (
        <Note warning>Paused, as where its text goes has changed. Switch it on to approve it again.</Note>
      )}
      {state === 'on' && task && <Progress task={task} />}
      {state !== 'on' && feature.has_asked && (
        <Actions>
          <Button size="small" onPress={() => setWithdrawing(true)}>
            Take back what it said <span className="visually-hidden">for {name}</span>
          </Button>
        </Actions>
      )}
      {question}
      {withdrawing && (
        <Confirm
          title={`Take back what ${name} said?`}
          action="Take back"
          send={() => unwrap(api.DELETE('/api/v1/local-ai/features/{feature}/claims', { params }))}
          touches={localAIKey}
          onClose={() => setWithdrawing(false)}
        >
          <p>Its guesses are removed from every title. What you have edited by hand stays.</p>
        </Confirm>
      )}
    </li>
  )
}

function Progress({ task: { key, state, schedule, last_run: last } }: { task: Task }) {
  const failed = state === 'idle' && last?.outcome === 'failed'
  const idle = last ? `${last.message} Last ran ${formatAgo(last.started_at)}.` : ''
  return (
    <Note warning={failed}>
      {{ running: 'Working through the library.', waiting: 'About to start.', idle }[state]}{' '}
      <Link to="/settings/tasks/$taskKey" params={{ taskKey: key }} className={styles.link}>
        {schedule}
      </Link>
    </Note>
  )
}
