import { useMutation } from '@tanstack/react-query'
import { useSearch } from '@tanstack/react-router'
import { useState } from 'react'
import { Form } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import { hasStatus } from '../../api/errors'
import { Button } from '../../ui/Button'
import { Field, FormError } from '../../ui/Field'
import { Welcome } from '../../ui/Welcome'
import styles from './forms.module.css'
import { useEnter } from './useEnter'

export function SetupPage() {
  const { code: linkCode } = useSearch({ from: '/setup' })
  const [account, setAccount] = useState({ code: linkCode ?? '', name: '', email: '', password: '' })
  const [askForCode, setAskForCode] = useState(!linkCode)
  const create = useMutation({
    mutationFn: () => unwrap(api.POST('/api/v1/setup', { body: { ...account, code: account.code.trim() } })),
    onSuccess: useEnter('/setup/folders'),
    onError: (error) => {
      if (hasStatus(error, 401) || hasStatus(error, 403)) setAskForCode(true)
    },
  })
  const bind = (field: keyof typeof account) => ({
    isRequired: true,
    value: account[field],
    onChange: (value: string) => setAccount((old) => ({ ...old, [field]: value })),
  })

  return (
    <Welcome
      step="Step 1 of 2"
      title="Welcome to Alcove"
      lead="Make the account that looks after this library. It stays on your own server."
    >
      <Form
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault()
          create.mutate()
        }}
      >
        {askForCode && (
          <Field
            {...bind('code')}
            label="Setup code"
            autoComplete="off"
            autoFocus
            hint={
              <>
                Alcove printed it when it started. For a new one, run <code>alcove admin setup-code</code> on
                the server.
              </>
            }
          />
        )}
        <Field {...bind('name')} label="Your name" autoComplete="name" autoFocus={Boolean(linkCode)} />
        <Field {...bind('email')} label="Email" type="email" autoComplete="username" />
        <Field
          {...bind('password')}
          label="Password"
          type="password"
          autoComplete="new-password"
          minLength={12}
          hint="At least 12 characters. A few unrelated words work well."
        />
        <FormError error={create.error} />
        <Button
          type="submit"
          variant="primary"
          size="large"
          isPending={create.isPending}
          className={styles.submit}
        >
          Create account
        </Button>
      </Form>
    </Welcome>
  )
}
