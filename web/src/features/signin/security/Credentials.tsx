import { useQueryClient } from '@tanstack/react-query'
import { KeyRound, ShieldAlert } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import { Button } from '../../../ui/Button'
import { Dialog } from '../../../ui/Dialog'
import { Remark } from '../../../ui/Entries'
import { Form } from '../../../ui/Form'
import { Note, Statement } from '../../../ui/Panel'
import { useAnnounce } from '../../../ui/Toasts'
import { EmailField, KnownEmail, NewPasswordField } from '../fields'
import { useSignInChange } from '../queries'

export function Credentials({ email }: { email: string }) {
  const [changing, setChanging] = useState<'email' | 'password'>()
  const close = () => setChanging(undefined)
  return (
    <Statement
      icon={KeyRound}
      title="Email and password"
      actions={
        <>
          <Button size="small" onPress={() => setChanging('password')}>
            Change password
          </Button>
          <Button size="small" onPress={() => setChanging('email')}>
            Change email
          </Button>
        </>
      }
    >
      <Note>You sign in as {email}.</Note>
      {changing === 'email' && <EmailDialog current={email} onClose={close} />}
      {changing === 'password' && <PasswordDialog email={email} onClose={close} />}
    </Statement>
  )
}

/** For an account that is entered by the link that the server prints. */
export function Unsecured() {
  const [securing, setSecuring] = useState(false)
  return (
    <Statement
      icon={ShieldAlert}
      title="Your account has no password"
      actions={
        <Button size="small" variant="primary" onPress={() => setSecuring(true)}>
          Secure this account
        </Button>
      }
    >
      <Note>
        It opens only on this computer, by the link that Alcove prints. With an email and a password you can
        sign in from other devices, and add passkeys and two-step codes.
      </Note>
      {securing && <EmailDialog onClose={() => setSecuring(false)} />}
    </Statement>
  )
}

/** An account with no `current` email gets its first password too. */
function EmailDialog({ current, onClose }: { current?: string; onClose: () => void }) {
  const [email, setEmail] = useState(current ?? '')
  const [password, setPassword] = useState<string>()
  const client = useQueryClient()
  const announce = useAnnounce()
  const change = useSignInChange(() =>
    unwrap(api.PUT('/api/v1/account/email', { body: { email, password } })),
  )
  const finish = () => {
    // The session, the notices and the household's list all show it.
    void client.invalidateQueries()
    announce(`You now sign in as ${email}.`)
    onClose()
  }
  return (
    <Dialog title={current ? 'Change your email' : 'Secure this account'} onClose={onClose}>
      <Form
        action="Save"
        change={change}
        onCancel={onClose}
        onSubmit={() => change.submit(undefined, finish)}
      >
        {!current && <Remark>From now on you sign in with these, and the printed link stops working.</Remark>}
        <EmailField
          autoFocus
          hint="Check it well: a link to reset your password would go there."
          value={email}
          onChange={setEmail}
        />
        {!current && <NewPasswordField label="Password" value={password ?? ''} onChange={setPassword} />}
      </Form>
    </Dialog>
  )
}

function PasswordDialog({ email, onClose }: { email: string; onClose: () => void }) {
  const [password, setPassword] = useState('')
  const announce = useAnnounce()
  const change = useSignInChange(() => unwrap(api.PUT('/api/v1/account/password', { body: { password } })))
  const finish = () => {
    announce('Your password is changed.')
    onClose()
  }
  return (
    <Dialog title="Change your password" onClose={onClose}>
      <Form
        action="Save"
        change={change}
        onCancel={onClose}
        onSubmit={() => change.submit(undefined, finish)}
      >
        <Remark>
          You stay signed in here. Every other browser is signed out, your devices are unpaired, and your app
          passwords stop working.
        </Remark>
        <KnownEmail email={email} />
        <NewPasswordField autoFocus value={password} onChange={setPassword} />
      </Form>
    </Dialog>
  )
}
