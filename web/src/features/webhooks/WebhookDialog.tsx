import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Copyable } from '../../ui/Copy'
import { Dialog } from '../../ui/Dialog'
import { Field, FormError } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Fold, Note } from '../../ui/Panel'
import { PrivateSwitch } from '../approvals/PrivateSwitch'
import { useApproval } from '../approvals/useApproval'
import { Ticks } from '../devices/Ticks'
import { eventsQuery, pathOf, type Webhook, webhooksKey } from './queries'

export function WebhookDialog({ webhook, onClose }: { webhook?: Webhook; onClose: () => void }) {
  const [events, setEvents] = useState(webhook?.events ?? ['library.item_added'])
  const [allowPrivate, setAllowPrivate] = useState(webhook?.allow_private ?? false)
  const { approving, question } = useApproval()
  const save = useChange(
    (typed: { name: string; url: string }) =>
      approving((approval) => {
        const body = { ...typed, events, allow_private: allowPrivate, approval }
        return unwrap(
          webhook
            ? api.PUT('/api/v1/webhooks/{id}', { ...pathOf(webhook.id), body })
            : api.POST('/api/v1/webhooks', { body }),
        )
      }),
    { touches: webhooksKey, inForm: true },
  )
  if (save.data?.secret) return <SecretDialog secret={save.data.secret} onClose={onClose} />
  return (
    <Dialog title={webhook ? `Edit ${webhook.name}` : 'Add a webhook'} onClose={onClose}>
      <Form
        action={webhook ? 'Save' : 'Add'}
        change={save}
        onCancel={onClose}
        onSubmit={(value) =>
          save.submit({ name: value('name'), url: value('url') }, ({ secret }) => secret || onClose())
        }
      >
        <Field label="Name" name="name" defaultValue={webhook?.name} maxLength={60} isRequired autoFocus />
        <Field
          label="Address"
          name="url"
          type="url"
          placeholder={webhook ? undefined : 'https://example.com/hook'}
          hint={webhook && `Leave it empty to keep the one at ${webhook.host}.`}
          isRequired={!webhook}
        />
        <PrivateSwitch allowed={allowPrivate} onChange={setAllowPrivate} />
        <EventChoices chosen={events} onChange={setEvents} />
      </Form>
      {question}
    </Dialog>
  )
}

function EventChoices({ chosen, onChange }: { chosen: string[]; onChange: (chosen: string[]) => void }) {
  const { data: all = [], error } = useQuery(eventsQuery)
  const words = Object.fromEntries(all.map(({ type, name }) => [type, { name, hint: type }]))
  return (
    <div>
      <FormError error={error} />
      {[...new Set(all.map(({ group }) => group))].map((group) => {
        const types = all.filter((event) => event.group === group).map(({ type }) => type)
        const others = chosen.filter((type) => !types.includes(type))
        return (
          <Fold key={group} title={`${group} events: ${chosen.length - others.length} of ${types.length}`}>
            {group === 'Playback' && <Note>Each person decides whether it hears what they play.</Note>}
            <Ticks
              label="Tell it when"
              options={types}
              words={words}
              ticked={chosen}
              onChange={(ticked) => onChange([...others, ...ticked])}
            />
          </Fold>
        )
      })}
    </div>
  )
}

export function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }) {
  return (
    <Dialog title="Its signing secret" onClose={onClose} steady>
      <Form action="Done" onSubmit={onClose}>
        <p>Give this to the receiver now. Alcove cannot show it again.</p>
        <Copyable what="the secret" text={secret} />
        <Note>
          With it, the receiver can tell that a message is from this server and has not been altered.
        </Note>
      </Form>
    </Dialog>
  )
}
