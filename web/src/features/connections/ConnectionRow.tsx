import { Plug, Unplug } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { formatAgo, formatCount, joinFacts } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { Row } from '../devices/Rows'
import { formatMoment } from '../upkeep/words'
import { ConnectDialog } from './ConnectDialog'
import { type Connection, connectionsQuery, pathOf } from './queries'

const touches = connectionsQuery.queryKey

export function ConnectionRow({ connection }: { connection: Connection }) {
  const { name, state, available, waiting, next_try_at } = connection
  const [dialog, setDialog] = useState<'connect' | 'disconnect'>()
  const close = () => setDialog(undefined)
  const retry = useChange(
    () => unwrap(api.POST('/api/v1/plugin-connections/{plugin}/retry', pathOf(connection))),
    { touches },
  )
  const ofIt = <span className="visually-hidden"> {name}</span>
  const trouble = troubleOf(connection)
  return (
    <Row
      picture={state === 'connected' ? <Plug size={20} /> : <Unplug size={20} />}
      title={name}
      facts={factsOf(connection)}
      actions={
        <>
          {next_try_at && (
            <Button size="small" isPending={retry.isPending} onPress={() => retry.mutate()}>
              Try now{ofIt}
            </Button>
          )}
          {available && state !== 'connected' && (
            <Button size="small" variant="primary" onPress={() => setDialog('connect')}>
              {state === 'unconnected' ? 'Connect' : 'Connect again'}
              {ofIt}
            </Button>
          )}
          {state !== 'unconnected' && (
            <Button size="small" onPress={() => setDialog('disconnect')}>
              Disconnect{ofIt}
            </Button>
          )}
        </>
      }
    >
      {trouble && <Note warning>{trouble}</Note>}
      {dialog === 'connect' && <ConnectDialog connection={connection} onClose={close} />}
      {dialog === 'disconnect' && (
        <Confirm
          title={`Disconnect ${name}?`}
          action="Disconnect"
          touches={touches}
          send={() => unwrap(api.DELETE('/api/v1/plugin-connections/{plugin}', pathOf(connection)))}
          onClose={close}
        >
          <p>
            It will hear no more of you, and Alcove forgets what you gave it
            {waiting > 0 && `, with ${formatCount(waiting, 'item')} not yet sent`}. What it has been told
            already is not taken back.
          </p>
        </Confirm>
      )}
    </Row>
  )
}

function factsOf({ state, description, account, waiting, last_sent_at }: Connection) {
  if (state === 'unconnected') return description
  return joinFacts(
    state === 'connected' ? `Connected${account ? ` as ${account}` : ''}` : account,
    last_sent_at && `Last sent ${formatAgo(last_sent_at)}`,
    waiting > 0 && `${waiting} waiting`,
  )
}

function troubleOf({ state, available, delay, next_try_at }: Connection) {
  if (!available) return 'This plugin is switched off, or is no longer for you. Nothing is being sent.'
  if (state === 'refused')
    return 'Its service no longer accepts what you gave. What is waiting keeps for a week.'
  if (state === 'outdated')
    return 'What it hears, or where it sends that, has changed. It is paused until you agree.'
  return next_try_at && `${delay} The next try is ${formatMoment(next_try_at)}.`
}
