import { useMutation, useQuery } from '@tanstack/react-query'
import { Fingerprint } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { hasStatus } from '../../api/errors'
import { useSession } from '../../api/useSession'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Remark } from '../../ui/Entries'
import { Form } from '../../ui/Form'
import { KnownEmail, PasswordField } from './fields'
import { presentPasskey, whyNoPasskeys } from './passkeys'
import { accountQuery, methodsQuery } from './queries'

export function ConfirmDialog({ email, onEnd }: { email: string; onEnd: (confirmed: boolean) => void }) {
  const [password, setPassword] = useState('')
  const offersPasskey = useOffersPasskey()
  const cancel = () => onEnd(false)
  const confirm = useMutation({
    async mutationFn(way: 'password' | 'passkey') {
      const body = way === 'password' ? { password } : { passkey: await presentPasskey() }
      await unwrap(api.POST('/api/v1/session/confirmation', { body }))
    },
    onSuccess: () => onEnd(true),
    onError(error) {
      if (hasStatus(error, 401)) cancel()
    },
  })
  const pending = confirm.isPending && confirm.variables
  return (
    <Dialog title="Confirm it’s you" onClose={cancel}>
      <Form
        action="Confirm"
        change={{ isPending: pending === 'password', error: confirm.error }}
        onSubmit={() => confirm.mutate('password')}
        onCancel={cancel}
        extra={
          offersPasskey && (
            <Button
              icon={Fingerprint}
              isPending={pending === 'passkey'}
              onPress={() => confirm.mutate('passkey')}
            >
              Use a passkey
            </Button>
          )
        }
      >
        <Remark>To go on, enter the password for {email}.</Remark>
        <KnownEmail email={email} />
        <PasswordField autoFocus value={password} onChange={setPassword} />
      </Form>
    </Dialog>
  )
}

/** Whether the account has a passkey can be asked only from its own profile. Elsewhere, it may have. */
function useOffersPasskey(): boolean {
  const { session } = useSession()
  const mayAsk = Boolean(session?.own_profile && !session.needs)
  const methods = useQuery(methodsQuery).data
  const account = useQuery({ ...accountQuery, enabled: mayAsk }).data
  if (!methods || whyNoPasskeys(methods)) return false
  return !mayAsk || Boolean(account?.passkeys.length)
}
