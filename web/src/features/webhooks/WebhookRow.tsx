import { useQuery } from '@tanstack/react-query'
import { Check, Ellipsis, KeyRound, Pencil, Power, Trash2, Webhook as WebhookIcon, X } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { formatAgo, formatCount, joinFacts } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { Fold, Note } from '../../ui/Panel'
import { useAnnounce } from '../../ui/Toasts'
import { Row } from '../devices/Rows'
import { attemptsQuery, pathOf, type Webhook, webhooksKey } from './queries'
import { SecretDialog, WebhookDialog } from './WebhookDialog'
import styles from './Webhooks.module.css'

export function WebhookRow({ webhook }: { webhook: Webhook }) {
  const { id, name, enabled, waiting, given_up } = webhook
  const [dialog, setDialog] = useState<'edit' | 'secret' | 'delete'>()
  const [secret, setSecret] = useState<string>()
  const close = () => setDialog(undefined)
  const announce = useAnnounce()
  const history = attemptsQuery(id)
  const { data: attempts = [] } = useQuery(history)
  const test = useChange(() => unwrap(api.POST('/api/v1/webhooks/{id}/test', pathOf(id))), {
    touches: history.queryKey,
  })
  const toggle = useChange(
    () => unwrap(api.PATCH('/api/v1/webhooks/{id}', { ...pathOf(id), body: { enabled: !enabled } })),
    { touches: webhooksKey },
  )
  const sendTest = () =>
    test.submit(undefined, ({ delivered }) =>
      announce(delivered ? `${name} took the test.` : 'The test failed.'),
    )
  return (
    <Row
      picture={<WebhookIcon size={20} />}
      title={name}
      facts={joinFacts(
        webhook.host,
        formatCount(webhook.events.length, 'event'),
        waiting > 0 && `${waiting} waiting`,
      )}
      actions={
        <>
          <Button
            size="small"
            aria-label={`Send test to ${name}`}
            isPending={test.isPending}
            onPress={sendTest}
          >
            Send test
          </Button>
          <Menu trigger={<IconButton icon={Ellipsis} size="small" label={`Actions for ${name}`} />}>
            <MenuItem icon={Pencil} onAction={() => setDialog('edit')}>
              Edit…
            </MenuItem>
            <MenuItem icon={KeyRound} onAction={() => setDialog('secret')}>
              Replace the secret…
            </MenuItem>
            <MenuItem icon={Power} onAction={() => toggle.mutate()}>
              {enabled ? 'Switch off' : 'Switch on'}
            </MenuItem>
            <MenuItem icon={Trash2} onAction={() => setDialog('delete')}>
              Delete…
            </MenuItem>
          </Menu>
        </>
      }
    >
      {!enabled && <Note warning>Switched off. It will not hear of what happens meanwhile.</Note>}
      {webhook.trouble && <Note warning>{webhook.trouble}</Note>}
      {attempts[0]?.delivered === false && <Note warning>The last attempt failed: {attempts[0].result}</Note>}
      {given_up > 0 && <Note warning>Alcove gave up on {formatCount(given_up, 'event')} this week.</Note>}
      {attempts.length > 0 && <Attempts attempts={attempts} />}
      {dialog === 'edit' && <WebhookDialog webhook={webhook} onClose={close} />}
      {dialog === 'secret' && (
        <Confirm
          title={`Replace the secret of ${name}?`}
          action="Replace"
          touches={webhooksKey}
          send={async () =>
            setSecret((await unwrap(api.POST('/api/v1/webhooks/{id}/secret', pathOf(id)))).secret)
          }
          onClose={close}
        >
          <p>
            The old one stops signing at once. Give the receiver the new one, or it will refuse what it is
            sent.
          </p>
        </Confirm>
      )}
      {secret && !dialog && <SecretDialog secret={secret} onClose={() => setSecret(undefined)} />}
      {dialog === 'delete' && (
        <Confirm
          title={`Delete ${name}?`}
          action="Delete"
          touches={webhooksKey}
          send={() => unwrap(api.DELETE('/api/v1/webhooks/{id}', pathOf(id)))}
          onClose={close}
        >
          <p>
            Its secret and its history go
            {waiting > 0 && `, with ${formatCount(waiting, 'event')} not yet sent`}.
          </p>
        </Confirm>
      )}
    </Row>
  )
}

function Attempts({ attempts }: { attempts: Schemas['WebhookAttempt'][] }) {
  return (
    <Fold title="Latest attempts">
      <ul className={styles.attempts}>
        {attempts.map(({ id, delivered, is_test, event_type, attempt_number, attempted_at, result }) => (
          <li key={id}>
            {delivered ? (
              <Check size={16} role="img" aria-label="Delivered" className={styles.delivered} />
            ) : (
              <X size={16} role="img" aria-label="Failed" className={styles.failed} />
            )}
            <span>
              {is_test ? 'A test' : event_type}{' '}
              <small>
                {joinFacts(formatAgo(attempted_at), !is_test && `Attempt ${attempt_number}`, result)}
              </small>
            </span>
          </li>
        ))}
      </ul>
    </Fold>
  )
}
