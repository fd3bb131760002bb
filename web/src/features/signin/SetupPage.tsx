import { useMutation } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { hasStatus } from '../../api/errors'
import { Field } from '../../ui/Field'
import { Welcome } from '../../ui/Welcome'
import { EmailField, NewPasswordField, OtherWays, PageForm } from './fields'
import { useEnter } from './useEnter'
import { useSecretInAddress } from './useSecretInAddress'

export function SetupPage() {
  const linkCode = useSecretInAddress('code')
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
      <PageForm action="Create account" change={create} onSubmit={create.mutate}>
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
        <EmailField {...bind('email')} />
        <NewPasswordField {...bind('password')} label="Password" />
      </PageForm>
      <OtherWays>
        <Link to="/setup/restore" search={{ code: account.code.trim() || undefined }}>
          Restore a backup instead
        </Link>
      </OtherWays>
    </Welcome>
  )
}
