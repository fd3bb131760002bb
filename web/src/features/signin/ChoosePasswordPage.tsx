import { useMutation } from '@tanstack/react-query'
import { Navigate, useSearch } from '@tanstack/react-router'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { serverUrl } from '../../api/urls'
import { useSession } from '../../api/useSession'
import { Welcome } from '../../ui/Welcome'
import { KnownEmail, NewPasswordField, OtherWays, PageForm, TextButton } from './fields'
import { useEnter } from './useEnter'

/** For a session that began with a temporary password, and can do nothing else. */
export function ChoosePasswordPage() {
  const { next } = useSearch({ from: '/choose-password' })
  const { session } = useSession()
  const [password, setPassword] = useState('')
  const choose = useMutation({
    async mutationFn() {
      await unwrap(api.PUT('/api/v1/account/password', { body: { password } }))
      return unwrap(api.GET('/api/v1/session'))
    },
    onSuccess: useEnter(next ?? '/'),
  })
  const signOut = useMutation({
    mutationFn: () => unwrap(api.DELETE('/api/v1/session')),
    onSuccess: () => window.location.assign(serverUrl('sign-in')),
  })
  if (!session) return <Navigate to="/sign-in" search={{ next }} replace />
  return (
    <Welcome
      title="Choose your password"
      lead="The one that you were given was temporary. Choose one that only you know."
    >
      <PageForm
        action="Save and continue"
        change={{ isPending: choose.isPending, error: signOut.error ?? choose.error }}
        onSubmit={choose.mutate}
      >
        {session.email && <KnownEmail email={session.email} />}
        <NewPasswordField autoFocus value={password} onChange={setPassword} />
      </PageForm>
      <OtherWays>
        <TextButton onPress={signOut.mutate}>Sign out</TextButton>
      </OtherWays>
    </Welcome>
  )
}
