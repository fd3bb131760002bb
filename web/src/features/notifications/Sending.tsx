import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Beside, Form } from '../../ui/Form'
import { Section } from '../../ui/Page'
import { Actions, Panel, Stack } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Switch } from '../../ui/Switch'
import styles from './Notifications.module.css'
import { changeSettings, channelsQuery, settingsQuery } from './queries'

const touches = settingsQuery.queryKey
const noHours = { from: '', until: '', time_zone: '' }

/** What is sent, where and when. */
export function Sending() {
  const { data: settings, error, refetch } = useQuery(settingsQuery)
  const change = useChange(changeSettings, { touches })
  const [choosingHours, setChoosingHours] = useState(false)
  if (!settings) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const hours = settings.quiet_hours
  return (
    <>
      <Section title="What goes where">
        <Routes routes={settings.routes} />
      </Section>
      <Section title="Outside Alcove">
        <Panel>
          <Stack>
            <Switch
              isSelected={settings.include_details}
              onChange={(include_details) => change.mutate({ include_details })}
              hint="Details may name folders and people. Without them, a message says only something like “A backup failed”."
            >
              Include details
            </Switch>
            <Switch
              isSelected={Boolean(hours)}
              onChange={(on) => (on ? setChoosingHours(true) : change.mutate({ quiet_hours: noHours }))}
              hint={
                hours
                  ? `From ${hours.from} until ${hours.until}, ${hours.time_zone} time. Messages wait until then.`
                  : 'Hold messages back at night, and send them in the morning.'
              }
            >
              Quiet hours
            </Switch>
            {hours && (
              <Actions>
                <Button size="small" onPress={() => setChoosingHours(true)}>
                  Change the hours
                </Button>
              </Actions>
            )}
          </Stack>
        </Panel>
        {choosingHours && <HoursDialog hours={hours} onClose={() => setChoosingHours(false)} />}
      </Section>
    </>
  )
}

function Routes({ routes }: { routes: Schemas['NotificationRoute'][] }) {
  const columns = [{ id: 'inbox', name: 'Inbox' }, ...(useQuery(channelsQuery).data ?? [])]
  return (
    <div className={styles.scrolls}>
      <table className={styles.routes}>
        <thead>
          <tr>
            <th scope="col">When</th>
            {columns.map(({ id, name }) => (
              <th key={id} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {routes.map((route) => (
            <RouteRow key={route.event} route={route} columns={columns} />
          ))}
        </tbody>
      </table>
    </div>
  )
}

interface RouteRowProps {
  route: Schemas['NotificationRoute']
  columns: { id: string; name: string }[]
}

function RouteRow({ route: { event, title, channels }, columns }: RouteRowProps) {
  // A tick shows at once, and a second one builds on the first.
  const [ahead, setAhead] = useState<string[]>()
  const change = useChange((ids: string[]) => changeSettings({ routes: { [event]: ids } }), { touches })
  const ticked = ahead ?? channels
  function toggle(id: string) {
    const ids = ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id]
    setAhead(ids)
    change.mutate(ids, { onSettled: () => setAhead(undefined) })
  }
  return (
    <tr>
      <th scope="row">{title}</th>
      {columns.map(({ id, name }) => (
        <td key={id}>
          <label>
            <input
              type="checkbox"
              aria-label={`${title}: ${name}`}
              checked={ticked.includes(id)}
              onChange={() => toggle(id)}
            />
          </label>
        </td>
      ))}
    </tr>
  )
}

function HoursDialog({ hours, onClose }: { hours?: Schemas['QuietHours']; onClose: () => void }) {
  const save = useChange(changeSettings, { touches, inForm: true })
  return (
    <Dialog title="Quiet hours" onClose={onClose}>
      <Form
        action="Save"
        change={save}
        onCancel={onClose}
        onSubmit={(value) =>
          save.submit(
            { quiet_hours: { from: value('from'), until: value('until'), time_zone: value('zone') } },
            onClose,
          )
        }
      >
        <Beside>
          <Field label="From" name="from" type="time" defaultValue={hours?.from ?? '22:00'} isRequired />
          <Field label="Until" name="until" type="time" defaultValue={hours?.until ?? '07:00'} isRequired />
        </Beside>
        <Field
          label="Time zone"
          name="zone"
          defaultValue={hours?.time_zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone}
          suggestions={Intl.supportedValuesOf('timeZone')}
          isRequired
        />
      </Form>
    </Dialog>
  )
}
