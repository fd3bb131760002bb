import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useSession } from '../../api/useSession'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field, FormError } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatCount } from '../../ui/format'
import { Options } from '../../ui/Options'
import { Note } from '../../ui/Panel'
import { PinPad } from '../../ui/PinPad'
import { useAdminUnlock, useLockOnLeave } from './AdminLock'
import { adminPinQuery, usePeopleChange } from './queries'
import { Row } from './Rows'

type AdminPin = Schemas['AdminPIN']

const modes = [
  { id: 'off', name: 'Off', hint: 'Settings opens for anyone who is in your profile.' },
  { id: 'fixed_duration', name: 'For a while', hint: 'Your PIN opens Settings for a number of minutes.' },
  {
    id: 'until_profile_switch',
    name: 'Until I switch',
    hint: 'Your PIN opens Settings until you switch profile.',
  },
  { id: 'lock_on_leave', name: 'Every time', hint: 'Settings locks again as soon as you leave it.' },
] as const

function describe({ mode, minutes }: AdminPin): string | undefined {
  if (mode === 'fixed_duration') return `Your PIN opens Settings for ${formatCount(minutes, 'minute')}.`
  return modes.find(({ id }) => id === mode)?.hint
}

export function AdminPinRow({ hasPin, isLocked }: { hasPin: boolean; isLocked: boolean }) {
  const { data, error } = useQuery(adminPinQuery)
  const [isOpen, setIsOpen] = useState(false)
  const close = () => setIsOpen(false)
  useLockOnLeave('/you/profile')
  if (!data) return <FormError error={error} />
  return (
    <Row
      title={data.mode === 'off' ? 'Admin PIN is off' : 'Admin PIN is on'}
      note={hasPin ? describe(data) : 'Once you have a PIN, Settings can ask for it too.'}
    >
      {hasPin && (
        <Button size="small" onPress={() => setIsOpen(true)}>
          {data.mode === 'off' ? 'Lock Settings…' : 'Change when it locks…'}
        </Button>
      )}
      <Dialog title={isLocked ? 'Enter your PIN' : 'Admin PIN'} isOpen={isOpen} onClose={close}>
        {isLocked ? <Unlock /> : <ModeForm saved={data} onClose={close} />}
      </Dialog>
    </Row>
  )
}

function Unlock() {
  const unlock = useAdminUnlock()
  return <PinPad attempt={unlock} onSubmit={unlock.mutate} />
}

function ModeForm({ saved, onClose }: { saved: AdminPin; onClose: () => void }) {
  const [mode, setMode] = useState(saved.mode)
  const save = usePeopleChange((body: AdminPin) => unwrap(api.PUT('/api/v1/admin-pin', { body })), onClose)
  const { session } = useSession()
  const isPasswordless = session?.own_profile && !session.email
  const minutes = saved.minutes || 15
  return (
    <Form
      action="Save"
      change={save}
      onCancel={onClose}
      onSubmit={(value) => save.mutate({ mode, minutes: Number(value('minutes') || minutes) })}
    >
      <Options label="When Settings asks for your PIN" value={mode} options={modes} onChange={setMode} />
      {mode !== 'off' && isPasswordless && (
        <Note warning>
          Until your account has a password, anyone in your profile can remove the PIN as forgotten.
        </Note>
      )}
      {mode === 'fixed_duration' && (
        <Field
          label="Minutes"
          name="minutes"
          inputMode="numeric"
          defaultValue={String(minutes)}
          isRequired
          validate={(text) =>
            /^\d+$/.test(text) && +text >= 1 && +text <= 480 ? null : 'Give 1 to 480 minutes.'
          }
        />
      )}
    </Form>
  )
}
