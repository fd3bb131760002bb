import { useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useSearch } from '@tanstack/react-router'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { Button, buttonClass } from '../../ui/Button'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { joinFacts } from '../../ui/format'
import { Actions, Note, Statement } from '../../ui/Panel'
import { Welcome } from '../../ui/Welcome'
import styles from './Devices.module.css'
import { appsKey, type PairingRequest, type Permission } from './queries'
import { Ticks } from './Ticks'
import { appName, deviceIcons, permissionWords } from './words'

const places = {
  this_computer: 'On the server itself',
  home_network: 'On the home network',
  remote: 'Outside the home network',
}

const isForPhotos = (scope: Permission) => scope === 'view' || scope === 'backup'

export function PairPage() {
  const { code = '' } = useSearch({ strict: false })
  const navigate = useNavigate()
  // Each look counts as a guess, so it is made once.
  const waiting = useQuery({
    queryKey: ['pairing', code],
    queryFn: () => unwrap(api.POST('/api/v1/pairing-checks', { body: { code } })),
    enabled: (query) => code !== '' && query.state.status === 'pending',
    retry: false,
    gcTime: 0,
  })
  if (waiting.data) return <Decision key={code} code={code} request={waiting.data} />
  return (
    <Welcome title="Pair a device" lead="Enter the code that the app on your device is showing.">
      <Form
        action="Continue"
        change={{ isPending: waiting.isFetching, error: waiting.error }}
        onCancel={() => navigate({ to: '/you/devices' })}
        onSubmit={(value) =>
          value('code') === code
            ? waiting.refetch()
            : navigate({ to: '/pair', search: { code: value('code') }, replace: true })
        }
      >
        <div className={styles.code}>
          <Field
            label="Code"
            name="code"
            defaultValue={code}
            placeholder="XXXX-XXXX"
            maxLength={32}
            autoComplete="off"
            spellCheck="false"
            isRequired
            autoFocus
          />
        </div>
      </Form>
    </Welcome>
  )
}

function Decision({ code, request }: { code: string; request: PairingRequest }) {
  const { session } = useSession()
  // A television in the living room should not get anyone's own photos by a hasty press.
  const [scopes, setScopes] = useState<PairingRequest['scopes']>(
    request.scopes.filter((scope) => !isForPhotos(scope)),
  )
  const decide = useChange(
    (approve: boolean) => unwrap(api.POST('/api/v1/pairing-decisions', { body: { code, approve, scopes } })),
    { touches: appsKey, inForm: true },
  )
  if (decide.isSuccess) {
    const willBackUp = decide.variables && scopes.includes('backup')
    return (
      <Welcome
        title={decide.variables ? 'Paired' : 'Refused'}
        lead={
          <span role="status">
            {request.name} {decide.variables ? 'will connect in a few seconds.' : 'has not been let in.'}
          </span>
        }
      >
        <Actions>
          {willBackUp && (
            <Link to="/view/backup" className={buttonClass({ variant: 'primary' })}>
              Choose whose photos it backs up
            </Link>
          )}
          <Link to="/you/devices" className={buttonClass({ variant: willBackUp ? 'ghost' : 'primary' })}>
            See your devices
          </Link>
        </Actions>
      </Welcome>
    )
  }
  return (
    <Welcome
      title="Let this device in?"
      lead={`It will use Alcove as ${session?.profile.name}. Go on only if it is in front of you, showing ${code.toUpperCase()}.`}
    >
      <Form
        action="Pair"
        change={decide}
        onSubmit={() => decide.mutate(true)}
        extra={
          <Button variant="ghost" isDisabled={decide.isPending} onPress={() => decide.mutate(false)}>
            Refuse
          </Button>
        }
      >
        <Statement icon={deviceIcons[request.class]} title={request.name}>
          <Note>{joinFacts(appName(request), request.client_name && `as “${request.application}”`)}</Note>
          <Note warning={request.from === 'remote'}>{places[request.from]}</Note>
        </Statement>
        {[false, true].map((forPhotos) => {
          const options = request.scopes.filter((scope) => isForPhotos(scope) === forPhotos)
          const label = forPhotos ? 'Your own photos' : 'What it may do'
          return (
            options.length > 0 && (
              <Ticks
                key={label}
                label={label}
                options={options}
                words={permissionWords}
                ticked={scopes}
                onChange={(ticked) =>
                  setScopes([...scopes.filter((scope) => !options.includes(scope)), ...ticked])
                }
              />
            )
          )
        })}
      </Form>
    </Welcome>
  )
}
