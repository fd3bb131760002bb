import { Fragment, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField, Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { PrivateSwitch } from '../approvals/PrivateSwitch'
import { useApproval } from '../approvals/useApproval'
import { type Channel, pathOf } from './queries'
import { type Kind, services } from './services'
import { notificationsKey } from './unread'

const kinds = Object.entries(services).map(([id, { name }]) => ({ id: id as Kind, name }))

export function ChannelDialog({ channel, onClose }: { channel?: Channel; onClose: () => void }) {
  const [kind, setKind] = useState<Kind>(channel && channel.kind !== 'email' ? channel.kind : 'ntfy')
  const [allowPrivate, setAllowPrivate] = useState(channel?.allow_private ?? false)
  const service = services[kind]
  const { approving, question } = useApproval()
  const save = useChange(
    (typed: Record<'name' | 'url' | 'token' | 'recipient', string>) =>
      approving(async (approval) => {
        const body = { ...typed, kind, allow_private: allowPrivate, approval }
        if (channel)
          await unwrap(api.PUT('/api/v1/notification-channels/{channel}', { ...pathOf(channel.id), body }))
        else await unwrap(api.POST('/api/v1/notification-channels', { body }))
      }),
    { touches: notificationsKey, inForm: true },
  )
  return (
    <Dialog title={channel ? `Edit ${channel.name}` : 'Add a channel'} onClose={onClose}>
      <Form
        action={channel ? 'Save' : 'Add'}
        change={save}
        onCancel={onClose}
        onSubmit={(value) =>
          save.submit(
            { name: value('name'), url: value('url'), token: value('token'), recipient: value('recipient') },
            onClose,
          )
        }
      >
        {!channel && <ChoiceField label="Service" value={kind} options={kinds} onChange={setKind} />}
        <Field
          label="Name"
          name="name"
          placeholder="My phone"
          defaultValue={channel?.name}
          maxLength={60}
          isRequired
        />
        {/* What was typed for one service must not be sent to another. */}
        <Fragment key={kind}>
          <Field
            label="Address"
            name="url"
            type="url"
            defaultValue={channel ? undefined : service.usual}
            hint={
              channel
                ? `Leave it empty to keep the one at ${channel.host}. With a new one, give any token again.`
                : service.address
            }
            isRequired={!channel}
          />
          {service.token && (
            <Field
              label={service.token}
              name="token"
              type="password"
              autoComplete="new-password"
              isRequired={!channel && !service.tokenIsOptional}
            />
          )}
          {service.recipient && <Field label={service.recipient} name="recipient" isRequired={!channel} />}
        </Fragment>
        <PrivateSwitch allowed={allowPrivate} onChange={setAllowPrivate} />
      </Form>
      {question}
    </Dialog>
  )
}
