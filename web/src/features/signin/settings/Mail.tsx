import { useMutation } from '@tanstack/react-query'
import { Mail as MailIcon } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import { hasStatus } from '../../../api/errors'
import type { Schemas } from '../../../api/types'
import { useSession } from '../../../api/useSession'
import { Button } from '../../../ui/Button'
import { Dialog } from '../../../ui/Dialog'
import { ChoiceField, Field } from '../../../ui/Field'
import { Beside, Form } from '../../../ui/Form'
import { Note, Statement } from '../../../ui/Panel'
import { useAnnounce } from '../../../ui/Toasts'
import { ConfirmButton } from '../ConfirmButton'
import { useSignInChange } from '../queries'

type Settings = Schemas['MailSettings']
type Security = Schemas['MailChange']['security']

const securities = [
  { id: 'starttls', name: 'STARTTLS' },
  { id: 'tls', name: 'TLS' },
  { id: 'none', name: 'None' },
] as const
const usualPorts: Record<Security, string> = { starttls: '587', tls: '465', none: '25' }

export function Mail({ settings }: { settings: Settings }) {
  const { server } = settings
  const [dialog, setDialog] = useState<'server' | 'test'>()
  const close = () => setDialog(undefined)
  return (
    <Statement
      icon={MailIcon}
      title={server ? 'Mail is on' : 'Mail is off'}
      actions={
        <>
          {server && (
            <Button size="small" onPress={() => setDialog('test')}>
              Send a test
            </Button>
          )}
          <Button size="small" onPress={() => setDialog('server')}>
            {server ? 'Change mail settings' : 'Set up mail'}
          </Button>
          {server && (
            <ConfirmButton action="Switch off" subject="mail" send={() => unwrap(api.DELETE('/api/v1/mail'))}>
              Alcove will forget these settings and their password. It will mail no more invitations, and no
              links to reset a password.
            </ConfirmButton>
          )}
        </>
      }
    >
      <Note>
        {server
          ? `Invitations and links to reset a password are sent from ${server.sender}, through ${server.host}.`
          : 'With a mail account to send from, Alcove can mail invitations, and people can reset their own passwords.'}
      </Note>
      {dialog === 'server' && (
        <ServerDialog settings={settings} onClose={close} onSaved={() => setDialog('test')} />
      )}
      {dialog === 'test' && <TestDialog onClose={close} onChange={() => setDialog('server')} />}
    </Statement>
  )
}

interface ServerProps {
  settings: Settings
  onClose: () => void
  onSaved: () => void
}

function ServerDialog({ settings: { server, address }, onClose, onSaved }: ServerProps) {
  const [security, setSecurity] = useState(server?.security ?? 'starttls')
  const [port, setPort] = useState(server ? String(server.port) : usualPorts[security])
  const [password, setPassword] = useState('')
  const save = useSignInChange((body: Schemas['MailChange']) => unwrap(api.PUT('/api/v1/mail', { body })))
  const chooseSecurity = (chosen: Security) => {
    if (port === usualPorts[security]) setPort(usualPorts[chosen])
    setSecurity(chosen)
  }
  const submit = (value: (name: string) => string) =>
    save.submit(
      {
        host: value('host'),
        port: Number(port),
        security,
        username: value('mail_user'),
        password,
        sender: value('sender'),
        link_address: value('link_address'),
      },
      onSaved,
    )
  return (
    <Dialog title="Mail" steady onClose={onClose}>
      <Form action="Save" change={save} onCancel={onClose} onSubmit={submit}>
        <Field
          label="Mail server"
          name="host"
          placeholder="smtp.example.com"
          inputMode="url"
          maxLength={253}
          isRequired
          autoFocus
          defaultValue={server?.host}
        />
        <Beside>
          <ChoiceField label="Encryption" value={security} options={securities} onChange={chooseSecurity} />
          <Field
            label="Port"
            inputMode="numeric"
            isRequired
            validate={checkPort}
            value={port}
            onChange={setPort}
          />
        </Beside>
        {security !== 'none' && (
          <Beside>
            <Field
              label="User name"
              name="mail_user"
              autoComplete="off"
              maxLength={254}
              defaultValue={server?.username}
            />
            {/* "new-password" keeps a browser from filling in the administrator's own. */}
            <Field
              label="Mail password"
              type="password"
              autoComplete="new-password"
              placeholder={server?.username ? 'Unchanged' : undefined}
              value={password}
              onChange={setPassword}
            />
          </Beside>
        )}
        <Field
          label="Send from"
          name="sender"
          type="email"
          autoComplete="off"
          isRequired
          defaultValue={server?.sender}
        />
        <Field
          label="Alcove’s address"
          name="link_address"
          type="url"
          hint="Links in the mail lead here, so give one that their readers can reach."
          isRequired
          defaultValue={server?.link_address ?? address}
        />
      </Form>
    </Dialog>
  )
}

function checkPort(port: string): string | undefined {
  const number = Number(port)
  return Number.isInteger(number) && number >= 1 && number <= 65535 ? undefined : 'A number from 1 to 65535.'
}

function TestDialog({ onClose, onChange }: { onClose: () => void; onChange: () => void }) {
  const { session } = useSession()
  const announce = useAnnounce()
  const send = useMutation({
    mutationFn: (to: string) => unwrap(api.POST('/api/v1/mail/test', { body: { to } })),
    onSuccess(_, to) {
      announce(`Sent. Look in the inbox of ${to}.`)
      onClose()
    },
  })
  return (
    <Dialog title="Send a test" onClose={onClose}>
      <Form
        action="Send"
        change={send}
        onCancel={onClose}
        onSubmit={(value) => send.mutate(value('to'))}
        extra={send.isError && <Button onPress={onChange}>Change settings</Button>}
      >
        <Field
          label="To"
          name="to"
          type="email"
          autoComplete="email"
          hint="A message shows whether the saved settings work."
          isRequired
          autoFocus
          defaultValue={session?.email ?? ''}
        />
        {hasStatus(send.error, 502) && (
          <Note>
            Most mail servers take STARTTLS on port 587 or TLS on 465, and many want a password that was made
            for apps.
          </Note>
        )}
      </Form>
    </Dialog>
  )
}
