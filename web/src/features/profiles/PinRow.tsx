import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useSession } from '../../api/useSession'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { ForgotPin } from './AskPin'
import { byId, type Member, usePeopleChange } from './queries'
import { Row } from './Rows'

const digits = {
  type: 'password',
  inputMode: 'numeric',
  autoComplete: 'off',
  maxLength: 12,
  isRequired: true,
} as const

/** The PIN of the profile in use, or of someone who is looked after. */
export function PinRow({ profile }: { profile: Pick<Member, 'id' | 'name' | 'has_pin'> }) {
  const { session } = useSession()
  const [task, setTask] = useState<'set' | 'remove' | 'forgot'>()
  const close = () => setTask(undefined)
  const isOwn = profile.id === session?.profile.id
  const mayChange = !(isOwn && session.kids)
  const opens = `to switch to ${isOwn ? 'your' : 'this'} profile`
  return (
    <Row
      title={profile.has_pin ? 'PIN is set' : 'No PIN'}
      note={`${profile.has_pin ? `It is needed ${opens}.` : `With one, it would be needed ${opens}.`} ${mayChange ? '' : 'A grown-up can change that.'}`}
    >
      {mayChange && (
        <Button size="small" onPress={() => setTask('set')}>
          {profile.has_pin ? 'Change PIN…' : 'Set a PIN…'}
        </Button>
      )}
      {mayChange && profile.has_pin && (
        <Button size="small" variant="ghost" onPress={() => setTask('remove')}>
          Remove PIN…
        </Button>
      )}
      {task === 'forgot' && <ForgotPin onRemoved={close} onClose={close} />}
      {(task === 'set' || task === 'remove') && (
        <PinDialog
          id={profile.id}
          removes={task === 'remove'}
          asksCurrent={isOwn && profile.has_pin}
          onForgot={session?.own_profile ? () => setTask('forgot') : undefined}
          onClose={close}
        />
      )}
    </Row>
  )
}

interface DialogProps {
  id: string
  removes: boolean
  asksCurrent: boolean
  onForgot?: () => void
  onClose: () => void
}

function PinDialog({ id, removes, asksCurrent, onForgot, onClose }: DialogProps) {
  const [pin, setPin] = useState('')
  const save = usePeopleChange(
    (current_pin: string) =>
      unwrap(api.PUT('/api/v1/profiles/{id}/pin', { ...byId(id), body: { pin, current_pin } })),
    onClose,
  )
  return (
    <Dialog title={removes ? 'Remove the PIN?' : 'Choose a PIN'} onClose={onClose}>
      <Form
        action={removes ? 'Remove PIN' : 'Save PIN'}
        danger={removes}
        change={save}
        onCancel={onClose}
        onSubmit={(value) => save.mutate(value('current'))}
        extra={
          asksCurrent &&
          onForgot && (
            <Button variant="ghost" onPress={onForgot}>
              Forgot your PIN?
            </Button>
          )
        }
      >
        {removes && (
          <p>
            Nobody will be asked for it again. An admin PIN, and a way into the Vault that uses it, go with
            it.
          </p>
        )}
        {asksCurrent && <Field {...digits} label="Current PIN" name="current" autoFocus />}
        {!removes && (
          <>
            <Field
              {...digits}
              label="New PIN"
              hint="4 to 12 digits"
              autoFocus={!asksCurrent}
              value={pin}
              onChange={setPin}
              validate={(text) => (/^\d{4,}$/.test(text) ? null : 'A PIN is only digits, and at least four.')}
            />
            <Field
              {...digits}
              label="Once more"
              validate={(text) => (text === pin ? null : 'The two PINs differ.')}
            />
          </>
        )}
      </Form>
    </Dialog>
  )
}
