import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Ellipsis, Mail, Pencil, Plus, Power, Send, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Button, buttonClass, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { formatAgo, joinFacts } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { useAnnounce } from '../../ui/Toasts'
import { Row, Rows } from '../devices/Rows'
import { ChannelDialog } from './ChannelDialog'
import { type Channel, channelsQuery, pathOf } from './queries'
import { services } from './services'
import { notificationsKey } from './unread'

export function Channels() {
  const [adding, setAdding] = useState(false)
  return (
    <Section
      title="Channels"
      aside={
        <Button size="small" icon={Plus} onPress={() => setAdding(true)}>
          Add a channel
        </Button>
      }
    >
      <Note>The ways in which Alcove can reach you when you are not looking.</Note>
      <Rows query={useQuery(channelsQuery)} empty={null}>
        {(channel) => <ChannelRow key={channel.id} channel={channel} />}
      </Rows>
      {adding && <ChannelDialog onClose={() => setAdding(false)} />}
    </Section>
  )
}

function ChannelRow({ channel }: { channel: Channel }) {
  const { id, kind, name, state, last_success_at, last_error, trouble } = channel
  const [dialog, setDialog] = useState<'edit' | 'delete'>()
  const close = () => setDialog(undefined)
  const announce = useAnnounce()
  const isOn = state === 'healthy'
  const touches = notificationsKey
  const test = useChange(() => unwrap(api.POST('/api/v1/notification-channels/{channel}/test', pathOf(id))), {
    touches,
  })
  const toggle = useChange(
    () =>
      unwrap(
        api.PATCH('/api/v1/notification-channels/{channel}', { ...pathOf(id), body: { enabled: !isOn } }),
      ),
    { touches },
  )
  return (
    <Row
      picture={kind === 'email' ? <Mail size={20} /> : <Send size={20} />}
      title={name}
      facts={joinFacts(
        kind === 'email' ? 'To each administrator' : services[kind].name,
        channel.host,
        last_success_at && `Last sent ${formatAgo(last_success_at)}`,
      )}
      actions={
        <>
          {kind === 'email' && trouble ? (
            <Link to="/settings/sign-in" className={buttonClass({ size: 'small' })}>
              Set up mail
            </Link>
          ) : (
            <Button
              size="small"
              aria-label={`Send test to ${name}`}
              isPending={test.isPending}
              onPress={() => test.submit(undefined, () => announce(`A test was sent to ${name}.`))}
            >
              Send test
            </Button>
          )}
          <Menu trigger={<IconButton icon={Ellipsis} size="small" label={`Actions for ${name}`} />}>
            <MenuItem icon={Power} onAction={() => toggle.mutate()}>
              {isOn ? 'Switch off' : 'Switch on'}
            </MenuItem>
            {kind !== 'email' && (
              <>
                <MenuItem icon={Pencil} onAction={() => setDialog('edit')}>
                  Edit…
                </MenuItem>
                <MenuItem icon={Trash2} onAction={() => setDialog('delete')}>
                  Delete…
                </MenuItem>
              </>
            )}
          </Menu>
        </>
      }
    >
      {trouble && <Note warning={kind !== 'email'}>{trouble}</Note>}
      {state === 'off' && <Note warning>Switched off.</Note>}
      {state === 'needs_attention' && (
        <Note warning>
          Needs attention. It kept failing and switched itself off; a test that works brings it back.
        </Note>
      )}
      {last_error && last_error !== trouble && <Note warning>The last message failed. {last_error}</Note>}
      {dialog === 'edit' && <ChannelDialog channel={channel} onClose={close} />}
      {dialog === 'delete' && (
        <Confirm
          title={`Delete ${name}?`}
          action="Delete"
          touches={touches}
          send={() => unwrap(api.DELETE('/api/v1/notification-channels/{channel}', pathOf(id)))}
          onClose={close}
        >
          <p>Its address and token go, with any message that was waiting for it. The inbox stays as it is.</p>
        </Confirm>
      )}
    </Row>
  )
}
