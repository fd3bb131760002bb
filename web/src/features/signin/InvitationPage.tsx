import { skipToken, useMutation, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { Loading } from '../../ui/Spinner'
import { Welcome } from '../../ui/Welcome'
import { CodeField, EmailField, NewPasswordField, OtherWays, PageForm } from './fields'
import { useEnter } from './useEnter'
import { useSecretInAddress } from './useSecretInAddress'

export function InvitationPage() {
  const linkCode = useSecretInAddress('code')
  const [typed, setTyped] = useState(linkCode ?? '')
  const [code, setCode] = useState(linkCode)
  // Checks are rationed, so none is made unasked.
  const check = useQuery({
    queryKey: ['invitation', code],
    queryFn: code ? () => unwrap(api.POST('/api/v1/invitation-checks', { body: { code } })) : skipToken,
    gcTime: 0,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  })

  if (code && check.data) return <Accept code={code} invitee={check.data} />
  if (code === linkCode && check.isLoading) {
    return (
      <main>
        <Loading />
      </main>
    )
  }
  return (
    <Welcome title="Your invitation" lead="Enter the code that you were given.">
      <PageForm
        action="Continue"
        change={{ isPending: check.isFetching, error: check.error }}
        onSubmit={() => (typed === code ? check.refetch() : setCode(typed))}
      >
        <CodeField
          label="Invitation code"
          hint="Ten letters and digits."
          autoFocus
          value={typed}
          onChange={setTyped}
        />
      </PageForm>
      <OtherWays>
        <Link to="/sign-in">Back to sign-in</Link>
      </OtherWays>
    </Welcome>
  )
}

function Accept({ code, invitee }: { code: string; invitee: Schemas['Invitee'] }) {
  const [password, setPassword] = useState('')
  const accept = useMutation({
    mutationFn: () => unwrap(api.POST('/api/v1/session/invitation', { body: { code, password } })),
    onSuccess: useEnter('/'),
  })
  return (
    <Welcome title={`Welcome, ${invitee.name}`} lead="Choose a password, and the library is yours to enjoy.">
      <PageForm action="Join" change={accept} onSubmit={accept.mutate}>
        <EmailField isReadOnly value={invitee.email} hint="You will sign in with this." />
        <NewPasswordField label="Password" autoFocus value={password} onChange={setPassword} />
      </PageForm>
    </Welcome>
  )
}
