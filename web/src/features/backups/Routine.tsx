import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField, Field } from '../../ui/Field'
import { Beside, Form } from '../../ui/Form'
import { formatAgo, formatCount } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { backupsKey, type Settings, useBackupChange } from './queries'
import { Row, Rows } from './Rows'
import { describeSchedule, formatMoment, weekdays } from './words'

/** When backups are made, how they are protected, and whether they restore. */
export function Routine({ settings }: { settings: Settings }) {
  const { schedule, has_passphrase: encrypted, backup, trial } = settings
  const [dialog, setDialog] = useState<'schedule' | 'passphrase' | 'no passphrase'>()
  const close = () => setDialog(undefined)
  const tryNow = useBackupChange(() => unwrap(api.POST('/api/v1/trial-restores')))
  return (
    <>
      <Rows label="Routine">
        <Row
          name={describeSchedule(schedule)}
          actions={
            <Button size="small" onPress={() => setDialog('schedule')}>
              {schedule.frequency === 'off' ? 'Set a schedule' : 'Change schedule'}
            </Button>
          }
        >
          <Note>
            Each place keeps its newest {formatCount(schedule.keep, 'good copy', 'good copies')}.
            {backup.next_run_at && ` The next is due ${formatMoment(backup.next_run_at)}.`}
          </Note>
        </Row>
        <Row
          name={encrypted ? 'Encrypted with a passphrase' : 'Not encrypted'}
          actions={
            <>
              <Button size="small" onPress={() => setDialog('passphrase')}>
                {encrypted ? 'Change passphrase' : 'Set a passphrase'}
              </Button>
              {encrypted && (
                <Button size="small" onPress={() => setDialog('no passphrase')}>
                  Stop encrypting
                </Button>
              )}
            </>
          }
        >
          <Note>
            {encrypted
              ? 'Two-step codes, and the passwords that Alcove keeps for other services, will work on another machine too.'
              : 'Whoever gets a backup can read everyone’s history. On another machine, two-step codes and the passwords that Alcove keeps for other services must be set up again.'}
          </Note>
        </Row>
        <Row
          name="Trial restore, every month"
          actions={
            <Button
              size="small"
              isPending={trial.state !== 'idle' || tryNow.isPending}
              onPress={() => tryNow.mutate()}
            >
              Try now
            </Button>
          }
        >
          <Note warning={trial.last_run?.outcome === 'failed'}>
            {trial.last_run
              ? `Tried ${formatAgo(trial.last_run.started_at)}. ${trial.last_run.message}`
              : 'Alcove restores the newest backup to one side, to prove that it can. Nothing is replaced.'}
          </Note>
        </Row>
      </Rows>
      {dialog === 'schedule' && <ScheduleDialog schedule={schedule} onClose={close} />}
      {dialog === 'passphrase' && <PassphraseDialog onClose={close} />}
      {dialog === 'no passphrase' && (
        <Confirm
          title="Stop encrypting backups?"
          action="Stop encrypting"
          send={() => unwrap(api.DELETE('/api/v1/backup-passphrase'))}
          touches={backupsKey}
          onClose={close}
        >
          <p>Alcove will forget the passphrase. The backups that were made with it will still need it.</p>
        </Confirm>
      )}
    </>
  )
}

const frequencies = [
  { id: 'daily', name: 'Every day' },
  { id: 'weekly', name: 'Every week' },
  { id: 'off', name: 'Only when I ask' },
] as const

function ScheduleDialog({ schedule, onClose }: { schedule: Settings['schedule']; onClose: () => void }) {
  const [frequency, setFrequency] = useState(schedule.frequency)
  const [weekday, setWeekday] = useState(String(schedule.weekday ?? 0))
  const save = useBackupChange(
    (body: Settings['schedule']) => unwrap(api.PUT('/api/v1/backup-schedule', { body })),
    { inForm: true },
  )
  const submit = (value: (name: string) => string) =>
    save.submit(
      {
        frequency,
        weekday: Number(weekday),
        time: value('time') || schedule.time,
        keep: Number(value('keep')),
      },
      onClose,
    )
  return (
    <Dialog title="Schedule" onClose={onClose}>
      <Form action="Save" change={save} onCancel={onClose} onSubmit={submit}>
        <ChoiceField label="Back up" value={frequency} options={frequencies} onChange={setFrequency} />
        {frequency !== 'off' && (
          <Beside>
            {frequency === 'weekly' && (
              <ChoiceField
                label="On"
                value={weekday}
                options={weekdays.map((name, day) => ({ id: String(day), name }))}
                onChange={setWeekday}
              />
            )}
            <Field
              label="At, by the server’s clock"
              name="time"
              type="time"
              isRequired
              defaultValue={schedule.time}
            />
          </Beside>
        )}
        <Field
          label="Copies to keep"
          name="keep"
          inputMode="numeric"
          hint="An old copy goes only when its place has this many newer ones that were read back."
          isRequired
          validate={(keep) =>
            /^([1-9]\d{0,2}|1000)$/.test(keep.trim()) ? undefined : 'A number from 1 to 1,000.'
          }
          defaultValue={String(schedule.keep)}
        />
      </Form>
    </Dialog>
  )
}

function PassphraseDialog({ onClose }: { onClose: () => void }) {
  const [passphrase, setPassphrase] = useState('')
  const save = useBackupChange(() => unwrap(api.PUT('/api/v1/backup-passphrase', { body: { passphrase } })), {
    inForm: true,
  })
  const secret = { type: 'password', autoComplete: 'new-password', isRequired: true }
  return (
    <Dialog title="Passphrase for backups" onClose={onClose}>
      <Form action="Save" change={save} onCancel={onClose} onSubmit={() => save.submit(undefined, onClose)}>
        <p>
          Write it down somewhere other than this server: without it, nobody can restore these backups.
          Earlier ones stay as they were made.
        </p>
        <Field
          {...secret}
          label="Passphrase"
          hint="At least 12 characters. A few unrelated words work well."
          minLength={12}
          autoFocus
          value={passphrase}
          onChange={setPassphrase}
        />
        <Field
          {...secret}
          label="The same again"
          validate={(again) => (again === passphrase ? undefined : 'The two differ.')}
        />
      </Form>
    </Dialog>
  )
}
