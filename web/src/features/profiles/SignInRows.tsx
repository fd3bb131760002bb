import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { FormError } from '../../ui/Field'
import { Switch } from '../../ui/Switch'
import { byId, type Member, usePeopleChange, useRefreshPeople } from './queries'
import { Row } from './Rows'
import { InviteDialog, TemporaryPasswordDialog } from './SignInDialogs'
import { describeSignIn } from './words'

/** Someone else's sign-in, and all that their administrator can do about it. */
export function SignInRows({ member }: { member: Member }) {
  const { account: signIn, name } = member
  const path = byId(member.id)
  const [task, setTask] = useState<'invite' | 'password' | 'remove'>()
  const close = () => setTask(undefined)
  const refresh = useRefreshPeople()
  const enable = usePeopleChange((enabled: boolean) =>
    unwrap(api.PATCH('/api/v1/profiles/{id}/account', { ...path, body: { enabled } })),
  )
  const state = signIn?.state
  const button = (opens: typeof task, words: string, variant?: 'ghost') => (
    <Button size="small" variant={variant} onPress={() => setTask(opens)}>
      {words}
    </Button>
  )
  return (
    <>
      <Row
        title={signIn ? (signIn.email ?? 'No email') : 'No sign-in of their own'}
        note={
          signIn
            ? describeSignIn(signIn)
            : 'Their profile is picked on a screen where a housemate has signed in.'
        }
      >
        {(!state || state === 'invited') && button('invite', state ? 'Invite again…' : 'Invite…')}
        {state !== 'disabled' && state !== 'this_computer_only' && button('password', 'Temporary password…')}
        {signIn && button('remove', 'Remove sign-in…', 'ghost')}
      </Row>
      {signIn && (
        <div>
          <Switch
            isSelected={enable.isPending ? enable.variables : state !== 'disabled'}
            onChange={enable.mutate}
            hint="Switching this off signs them out everywhere. Nothing of theirs is lost."
          >
            May sign in
          </Switch>
          <FormError error={enable.error} />
        </div>
      )}
      {task === 'invite' && <InviteDialog member={member} onClose={close} />}
      {task === 'password' && <TemporaryPasswordDialog member={member} onClose={close} />}
      {task === 'remove' && (
        <Confirm
          title={`Remove ${name}’s sign-in?`}
          action="Remove sign-in"
          send={() => unwrap(api.DELETE('/api/v1/profiles/{id}/account', path)).then(refresh)}
          onClose={close}
        >
          <p>
            They are signed out everywhere, and their password, passkeys, two-step codes and any invitation
            go.
          </p>
          <p>Their profile stays, with its progress and lists, and housemates can still switch to it.</p>
        </Confirm>
      )}
    </>
  )
}
