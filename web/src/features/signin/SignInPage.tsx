import { useMutation, useQuery } from '@tanstack/react-query'
import { Link, useSearch } from '@tanstack/react-router'
import { Fingerprint, LogIn } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { needsStep } from '../../api/errors'
import type { Schemas, Session } from '../../api/types'
import { Button } from '../../ui/Button'
import { FormError } from '../../ui/Field'
import { Loading } from '../../ui/Spinner'
import { Welcome } from '../../ui/Welcome'
import { AppCodeField, CodeField, EmailField, OtherWays, PageForm, PasswordField, TextButton } from './fields'
import styles from './forms.module.css'
import { presentPasskey, whyNoPasskeys } from './passkeys'
import { keepDestination } from './providerVisit'
import { methodsQuery } from './queries'
import { useEnter } from './useEnter'
import { useSecretInAddress } from './useSecretInAddress'
import { visitError } from './words'

type Enter = (session: Session) => Promise<void>

const sendSignIn = (body: Schemas['SignInRequest']) => unwrap(api.POST('/api/v1/session', { body }))

export function SignInPage() {
  const { next = '/', problem } = useSearch({ from: '/sign-in' })
  const token = useSecretInAddress('token')
  const enter = useEnter(next)
  const [email, setEmail] = useState('')
  const [password, setPassword] = useState('')
  const [linkError, setLinkError] = useState<unknown>()
  const signIn = useMutation({ mutationFn: () => sendSignIn({ email, password }), onSuccess: enter })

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
  if (needsStep(signIn.error, 'code')) {
    return <SecondStep credentials={{ email, password }} enter={enter} onBack={signIn.reset} />
  }
  const error = signIn.isIdle ? (linkError ?? visitError(problem)) : signIn.error
  return (
    <Welcome title="Sign in" lead="Your films, music and books are where you left them.">
      <PageForm action="Sign in" change={{ isPending: signIn.isPending, error }} onSubmit={signIn.mutate}>
        <EmailField autoFocus value={email} onChange={setEmail} />
        <PasswordField value={password} onChange={setPassword} />
      </PageForm>
      <WithoutPassword next={next} enter={enter} />
      <OtherWays>
        <Link to="/reset-password">Forgot your password?</Link>
        <Link to="/invitation">I have an invitation</Link>
      </OtherWays>
    </Welcome>
  )
}

interface SecondStepProps {
  credentials: { email: string; password: string }
  enter: Enter
  onBack: () => void
}

function SecondStep({ credentials, enter, onBack }: SecondStepProps) {
  const [code, setCode] = useState('')
  const [recovering, setRecovering] = useState(false)
  const signIn = useMutation({ mutationFn: () => sendSignIn({ ...credentials, code }), onSuccess: enter })
  const changeKind = () => {
    setRecovering(!recovering)
    setCode('')
    signIn.reset()
  }
  return (
    <Welcome
      title="One more step"
      lead={
        recovering
          ? 'Enter one of the recovery codes that you saved. Each works once.'
          : 'Enter the code that your authenticator app shows for Alcove.'
      }
    >
      <PageForm action="Sign in" change={signIn} onSubmit={signIn.mutate}>
        {recovering ? (
          <CodeField label="Recovery code" autoFocus value={code} onChange={setCode} />
        ) : (
          <AppCodeField autoFocus value={code} onChange={setCode} />
        )}
      </PageForm>
      {recovering && (
        <p className={styles.help}>
          With neither the app nor a code, ask an administrator to let you back in.
        </p>
      )}
      <OtherWays>
        <TextButton onPress={changeKind}>{recovering ? 'Use my app' : 'Use a recovery code'}</TextButton>
        <TextButton onPress={onBack}>Back to sign-in</TextButton>
      </OtherWays>
    </Welcome>
  )
}

function WithoutPassword({ next, enter }: { next: string; enter: Enter }) {
  const methods = useQuery(methodsQuery).data
  const byPasskey = useMutation({
    mutationFn: async () => unwrap(api.POST('/api/v1/session/passkey', { body: await presentPasskey() })),
    onSuccess: enter,
  })
  const byProvider = useMutation({
    mutationFn: (id: string) => unwrap(api.POST('/api/v1/session/openid', { body: { provider_id: id } })),
    onSuccess({ url }) {
      keepDestination(next)
      window.location.assign(url)
    },
  })
  if (!methods) return null
  const passkeys = !whyNoPasskeys(methods)
  if (!passkeys && methods.providers.length === 0) return null
  const latest = byPasskey.submittedAt > byProvider.submittedAt ? byPasskey : byProvider
  return (
    <div className={styles.alternatives}>
      <p className={styles.or}>or</p>
      {passkeys && (
        <Button icon={Fingerprint} isPending={byPasskey.isPending} onPress={() => byPasskey.mutate()}>
          Use a passkey
        </Button>
      )}
      {methods.providers.map(({ id, name }) => (
        <Button
          key={id}
          icon={LogIn}
          isPending={byProvider.isPending && byProvider.variables === id}
          onPress={() => byProvider.mutate(id)}
        >
          Continue with {name}
        </Button>
      ))}
      <FormError error={latest.error} />
    </div>
  )
}
