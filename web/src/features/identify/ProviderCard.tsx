import { useInfiniteQuery } from '@tanstack/react-query'
import { ArrowDown, ArrowUp, KeyRound, PlugZap, ScrollText } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatAgo, joinFacts } from '../../ui/format'
import { Actions, Fold, LinkOut, Note } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { useAnnounce } from '../../ui/Toasts'
import { ActivityList } from '../plugins/ActivityList'
import { LibraryLimits } from '../plugins/LibraryLimits'
import styles from './Lookups.module.css'
import { lookupsQuery } from './queries'
import { isUsable } from './words'

type Provider = Schemas['Provider']

const healthNames = { healthy: 'Answering', degraded: 'Having trouble', unavailable: 'Not answering' }

function useChangeProvider({ id: provider }: Provider, inForm = false) {
  return useChange(
    (body: Schemas['Change']) =>
      unwrap(api.PATCH('/api/v1/providers/{provider}', { params: { path: { provider } }, body })),
    { inForm },
  )
}

interface Props {
  provider: Provider
  position: number
  lookups: Schemas['Lookups']
}

export function ProviderCard({ provider, position, lookups }: Props) {
  const { name, health } = provider
  const change = useChangeProvider(provider)
  const test = useChange(
    () =>
      unwrap(api.POST('/api/v1/providers/{provider}/test', { params: { path: { provider: provider.id } } })),
    { touches: lookupsQuery.queryKey },
  )
  const [givingKey, setGivingKey] = useState(false)
  const [reading, setReading] = useState(false)
  const asked = lookups.enabled && isUsable(provider)
  const status = asked ? health[0]?.status : undefined

  return (
    <li aria-label={name}>
      <Switch
        isSelected={(change.isPending ? change.variables.enabled : undefined) ?? provider.enabled}
        onChange={(enabled) => change.mutate({ enabled })}
      >
        <span className={styles.name}>
          {name} {status && <small data-status={status}>{healthNames[status]}</small>}
          {provider.enabled && !isUsable(provider) && <small data-status="degraded">Needs a key</small>}
        </span>
      </Switch>
      <p>{provider.gives}</p>
      <Note>What is sent: {provider.sends}</Note>
      <Note>
        {provider.credit} <LinkOut href={provider.home}>{new URL(provider.home).hostname}</LinkOut>
      </Note>
      <div className={styles.foot}>
        <Actions>
          {provider.key_url && (
            <Button size="small" icon={KeyRound} onPress={() => setGivingKey(true)}>
              {provider.has_key ? 'Change key' : 'Add a key'}
            </Button>
          )}
          {asked && (
            <Button size="small" icon={PlugZap} isPending={test.isPending} onPress={() => test.mutate()}>
              Test
            </Button>
          )}
          {asked && (
            <Button size="small" icon={ScrollText} onPress={() => setReading(true)}>
              Activity
            </Button>
          )}
          <IconButton
            icon={ArrowUp}
            size="small"
            label={`Ask ${name} sooner`}
            isDisabled={position === 0}
            onPress={() => change.mutate({ position: position - 1 })}
          />
          <IconButton
            icon={ArrowDown}
            size="small"
            label={`Ask ${name} later`}
            isDisabled={position === lookups.providers.length - 1}
            onPress={() => change.mutate({ position: position + 1 })}
          />
        </Actions>
        <Fold title={provider.library_ids.length > 0 ? 'Libraries: only some' : 'Libraries'}>
          <Libraries provider={provider} />
        </Fold>
        <Fold title="Mirror">
          <Mirror provider={provider} />
        </Fold>
        {health.length > 0 && (
          <Fold title="History">
            <History health={health} />
          </Fold>
        )}
      </div>
      <div role="status" className={styles.tested}>
        {test.data && <Note warning={!test.data.ok}>{test.data.detail}</Note>}
      </div>
      {givingKey && <KeyDialog provider={provider} onClose={() => setGivingKey(false)} />}
      {reading && <ActivityDialog provider={provider} onClose={() => setReading(false)} />}
    </li>
  )
}

function Libraries({ provider }: { provider: Provider }) {
  const params = { path: { provider: provider.id } }
  const change = useChange((library_ids: string[]) =>
    unwrap(api.PUT('/api/v1/providers/{provider}/libraries', { params, body: { library_ids } })),
  )
  return (
    <LibraryLimits
      chosen={change.isPending ? change.variables : provider.library_ids}
      onChange={change.mutate}
    />
  )
}

function ActivityDialog({ provider: { id, name }, onClose }: { provider: Provider; onClose: () => void }) {
  const activity = useInfiniteQuery({
    queryKey: ['provider-activity', id],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(
        api.GET('/api/v1/providers/{provider}/activity', {
          params: { path: { provider: id }, query: { cursor, limit: 30 } },
        }),
      ),
    ...byCursor,
    staleTime: 0,
  })
  return (
    <Dialog title={`What ${name} has done`} onClose={onClose}>
      <ActivityList query={activity} />
    </Dialog>
  )
}

function History({ health }: Pick<Provider, 'health'>) {
  return (
    <ul className={styles.history}>
      {health.map(({ checked_at, status, latency_ms, detail }) => (
        <li key={`${checked_at} ${status}`}>
          <span data-status={status}>{healthNames[status]}</span>{' '}
          {joinFacts(formatAgo(checked_at), detail || (latency_ms > 0 && `in ${latency_ms} ms`))}
        </li>
      ))}
    </ul>
  )
}

function KeyDialog({ provider, onClose }: { provider: Provider; onClose: () => void }) {
  const change = useChangeProvider(provider, true)
  return (
    <Dialog title={`Your key for ${provider.name}`} onClose={onClose}>
      <Form
        action="Save key"
        change={change}
        onCancel={onClose}
        onSubmit={(value) => change.submit({ key: value('key') }, onClose)}
        extra={
          provider.has_key && (
            <Button variant="ghost" onPress={() => change.submit({ key: '' }, onClose)}>
              Remove key
            </Button>
          )
        }
      >
        <Field
          label="Key"
          name="key"
          type="password"
          autoComplete="off"
          isRequired
          autoFocus
          hint={`It is kept sealed and never shown again.${provider.has_key ? ' This replaces the one that Alcove has.' : ''}`}
        />
        {provider.key_url && (
          <Note>
            <LinkOut href={provider.key_url}>Get a key from {provider.name}</LinkOut>
          </Note>
        )}
      </Form>
    </Dialog>
  )
}

function Mirror({ provider }: { provider: Provider }) {
  const change = useChangeProvider(provider, true)
  const announce = useAnnounce()
  return (
    <Form
      action="Save addresses"
      change={change}
      onSubmit={(value) =>
        change.submit(
          { base_url: value('base'), files_url: provider.has_files ? value('files') : undefined },
          () => announce('Saved.'),
        )
      }
    >
      <Field
        label="Address to ask instead"
        name="base"
        inputMode="url"
        defaultValue={provider.base_url}
        placeholder={provider.default_base_url}
        hint={`Leave it empty to ask ${provider.name} itself.${provider.has_key ? ' Another mirror needs the key again.' : ''}`}
      />
      {provider.has_files && (
        <Field
          label="Address of its pictures and downloads"
          name="files"
          inputMode="url"
          defaultValue={provider.files_url}
          hint={`Leave it empty to fetch them from ${provider.name} itself.`}
        />
      )}
    </Form>
  )
}
