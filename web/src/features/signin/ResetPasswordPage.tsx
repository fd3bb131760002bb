import { useMutation, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { hasStatus } from '../../api/errors'
import type { Schemas } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { buttonClass } from '../../ui/Button'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Welcome } from '../../ui/Welcome'
import { CodeField, EmailField, NewPasswordField, OtherWays, PageForm, TextButton } from './fields'
import styles from './forms.module.css'
import { methodsQuery } from './queries'
import { useSecretInAddress } from './useSecretInAddress'

function useReset(onSuccess: () => void) {
  return useMutation({
    mutationFn: (body: Schemas['Reset']) => unwrap(api.POST('/api/v1/password-resets', { body })),
    onSuccess,
  })
}

export function ResetPasswordPage() {
  const [token, setToken] = useState(useSecretInAddress('token'))
  const [done, setDone] = useState(false)
  const finish = () => setDone(true)
  if (done) {
    return (
      <Welcome
        title="Your password is changed"
        lead="You have been signed out everywhere. Sign in with the new one."
      >
        {/* A fresh page, since this browser's own session may be among those that ended. */}
        <a href={serverUrl('sign-in')} className={buttonClass({ variant: 'primary', size: 'large' })}>
          Sign in
        </a>
      </Welcome>
    )
  }
  if (token) return <ByLink token={token} onDone={finish} onGiveUp={() => setToken(undefined)} />
  return <Forgotten onDone={finish} />
}

function ByLink({ token, onDone, onGiveUp }: { token: string; onDone: () => void; onGiveUp: () => void }) {
  const [password, setPassword] = useState('')
  const reset = useReset(onDone)
  return (
    <Welcome title="Choose a new password" lead="The old one will stop working.">
      <PageForm action="Change password" change={reset} onSubmit={() => reset.mutate({ token, password })}>
        <NewPasswordField autoFocus value={password} onChange={setPassword} />
      </PageForm>
      {hasStatus(reset.error, 403) && (
        <OtherWays>
          <TextButton onPress={onGiveUp}>Ask for another link</TextButton>
        </OtherWays>
      )}
    </Welcome>
  )
}

function Forgotten({ onDone }: { onDone: () => void }) {
  const { data: methods, error, refetch } = useQuery(methodsQuery)
  const [prefersCode, setPrefersCode] = useState(false)
  const [email, setEmail] = useState('')
  const [code, setCode] = useState('')
  const [password, setPassword] = useState('')
  const reset = useReset(onDone)
  const mail = useMutation({
    mutationFn: () => unwrap(api.POST('/api/v1/password-reset-requests', { body: { email } })),
  })
  if (!methods)
    return <main>{error ? <ErrorState error={error} level={1} onRetry={refetch} /> : <Loading />}</main>

  const back = <Link to="/sign-in">Back to sign-in</Link>
  if (mail.isSuccess) {
    return (
      <Welcome
        title="Look in your inbox"
        lead={`If ${email} has an account here, a link is on its way. It works for 30 minutes.`}
      >
        <OtherWays>
          <TextButton onPress={mail.reset}>Nothing came</TextButton>
          {back}
        </OtherWays>
      </Welcome>
    )
  }
  const byMail = methods.reset_by_mail && !prefersCode
  const emailField = <EmailField autoFocus value={email} onChange={setEmail} />
  return (
    <Welcome
      title="Forgot your password?"
      lead={
        byMail
          ? 'Alcove can mail you a link for choosing a new one.'
          : 'If you saved recovery codes, one of them lets you choose a new one.'
      }
    >
      {byMail ? (
        <PageForm action="Mail me a link" change={mail} onSubmit={mail.mutate}>
          {emailField}
        </PageForm>
      ) : (
        <PageForm
          action="Change password"
          change={reset}
          onSubmit={() => reset.mutate({ email, recovery_code: code, password })}
        >
          {emailField}
          <CodeField label="Recovery code" value={code} onChange={setCode} />
          <NewPasswordField value={password} onChange={setPassword} />
        </PageForm>
      )}
      <p className={styles.help}>
        {byMail ? 'No mail?' : 'No code?'} Ask whoever looks after your household for a temporary password. If
        that is you, run <code>alcove admin reset-password</code> on the server.
      </p>
      <OtherWays>
        {methods.reset_by_mail && (
          <TextButton onPress={() => setPrefersCode(byMail)}>
            {byMail ? 'Use a recovery code' : 'Use my email'}
          </TextButton>
        )}
        {back}
      </OtherWays>
    </Welcome>
  )
}
