import { useMutation } from '@tanstack/react-query'
import { useSearch } from '@tanstack/react-router'
import { useEffect, useRef, useState } from 'react'
import { Form } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import { Button } from '../../ui/Button'
import { Field, FormError } from '../../ui/Field'
import { Loading } from '../../ui/Spinner'
import { Welcome } from '../../ui/Welcome'
import styles from './forms.module.css'
import { useEnter } from './useEnter'

export function SignInPage() {
  const { token, next } = useSearch({ from: '/sign-in' })
  const enter = useEnter(next ?? '/')
  const [email, setEmail] = useState('')
  const [password, setPassword] = useState('')
  const [linkError, setLinkError] = useState<unknown>()
  const signIn = useMutation({
    mutationFn: () => unwrap(api.POST('/api/v1/session', { body: { email, password } })),
    onSuccess: enter,
  })

  // A link may work only once, so it is never sent twice.
  const sentToken = useRef<string>(undefined)
  useEffect(() => {
    if (!token || token === sentToken.current) return
    sentToken.current = token
    unwrap(api.POST('/api/v1/session/link', { body: { token } })).then(enter, setLinkError)
  }, [token, enter])

  if (token && !linkError) {
    return (
      <main>
        <Loading label="Signing in" />
      </main>
    )
  }
  return (
    <Welcome title="Sign in" lead="Your films, music and books are where you left them.">
      <Form
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault()
          signIn.mutate()
        }}
      >
        <Field
          label="Email"
          type="email"
          autoComplete="username"
          isRequired
          autoFocus
          value={email}
          onChange={setEmail}
        />
        <Field
          label="Password"
          type="password"
          autoComplete="current-password"
          isRequired
          value={password}
          onChange={setPassword}
        />
        <FormError error={signIn.isIdle ? linkError : signIn.error} />
        <Button
          type="submit"
          variant="primary"
          size="large"
          isPending={signIn.isPending}
          className={styles.submit}
        >
          Sign in
        </Button>
      </Form>
      <p className={styles.help}>
        Forgotten your password? On the computer that runs Alcove, use{' '}
        <code>alcove admin reset-password</code>.
      </p>
    </Welcome>
  )
}
