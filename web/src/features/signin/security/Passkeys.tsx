import { Fingerprint } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import type { Schemas } from '../../../api/types'
import { Button } from '../../../ui/Button'
import { Dialog } from '../../../ui/Dialog'
import { Remark } from '../../../ui/Entries'
import { Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'
import { Note, Statement } from '../../../ui/Panel'
import { ConfirmButton } from '../ConfirmButton'
import { createPasskey, whyNoPasskeys } from '../passkeys'
import { useSignInChange } from '../queries'
import { Row, Rows } from '../Rows'
import { describeUse } from '../words'

export function Passkeys({ account, methods }: { account: Schemas['Account']; methods: Schemas['Methods'] }) {
  const [adding, setAdding] = useState(false)
  const obstacle = whyNoPasskeys(methods)
  return (
    <Statement
      icon={Fingerprint}
      title="Passkeys"
      actions={
        !obstacle && (
          <Button size="small" onPress={() => setAdding(true)}>
            Add a passkey
          </Button>
        )
      }
    >
      <Note>Sign in with your fingerprint, face or screen lock, and type nothing.</Note>
      {obstacle && <Note>You cannot add or use one here. {obstacle}</Note>}
      <Rows label="Passkeys">
        {account.passkeys.map((passkey) => (
          <Row key={passkey.id} name={passkey.name} facts={describeUse(passkey)}>
            <ConfirmButton
              action="Remove"
              subject={`the passkey “${passkey.name}”`}
              send={() =>
                unwrap(api.DELETE('/api/v1/account/passkeys/{id}', { params: { path: { id: passkey.id } } }))
              }
            >
              It will no longer sign you in. Your device keeps its copy until you delete that there.
            </ConfirmButton>
          </Row>
        ))}
      </Rows>
      {adding && <AddPasskey onClose={() => setAdding(false)} />}
    </Statement>
  )
}

function AddPasskey({ onClose }: { onClose: () => void }) {
  const add = useSignInChange(async (name: string) =>
    unwrap(api.POST('/api/v1/account/passkeys', { body: { ...(await createPasskey()), name } })),
  )
  return (
    <Dialog title="Add a passkey" onClose={onClose}>
      <Form
        action="Continue"
        change={add}
        onCancel={onClose}
        onSubmit={(value) => add.submit(value('name'), onClose)}
      >
        <Remark>
          Your browser will ask where to keep it. Anyone who can unlock that device can sign in as you.
        </Remark>
        <Field
          label="Name"
          name="name"
          hint="Optional. To tell it from your others, such as “My phone”."
          autoComplete="off"
          maxLength={60}
          autoFocus
        />
      </Form>
    </Dialog>
  )
}
