import { Link2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import type { Schemas } from '../../../api/types'
import { Button } from '../../../ui/Button'
import { Copyable } from '../../../ui/Copy'
import { Dialog } from '../../../ui/Dialog'
import { Remark } from '../../../ui/Entries'
import { Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'
import { formatCount, joinFacts } from '../../../ui/format'
import { Note, Statement } from '../../../ui/Panel'
import { ConfirmButton } from '../ConfirmButton'
import { useSignInChange } from '../queries'
import { Row, Rows } from '../Rows'

type Provider = Schemas['OpenIDProvider']

export function Providers({ providers }: { providers: Schemas['OpenIDProviders'] }) {
  const [editing, setEditing] = useState<{ provider?: Provider }>()
  return (
    <Statement
      icon={Link2}
      title="OpenID providers"
      actions={
        <Button size="small" onPress={() => setEditing({})}>
          Add a provider
        </Button>
      }
    >
      <Note>
        Let people sign in through a service that speaks OpenID Connect. Each person first links it to their
        own account, under Security, so it lets no stranger in.
      </Note>
      <Rows label="OpenID providers">
        {providers.items.map((provider) => (
          <Row
            key={provider.id}
            name={provider.name}
            facts={joinFacts(provider.issuer, formatCount(provider.link_count, 'linked sign-in'))}
          >
            <Button
              size="small"
              aria-label={`Change ${provider.name}`}
              onPress={() => setEditing({ provider })}
            >
              Change
            </Button>
            <ConfirmButton
              action="Remove"
              subject={provider.name}
              send={() =>
                unwrap(api.DELETE('/api/v1/openid-providers/{id}', { params: { path: { id: provider.id } } }))
              }
            >
              Its button will leave the sign-in page
              {provider.link_count > 0 &&
                `, and ${formatCount(provider.link_count, 'linked sign-in')} will be removed`}
              . Everyone keeps their account and their password.
            </ConfirmButton>
          </Row>
        ))}
      </Rows>
      {editing && (
        <ProviderDialog
          {...editing}
          redirectUri={providers.redirect_uri}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Statement>
  )
}

interface DialogProps {
  provider?: Provider
  redirectUri: string
  onClose: () => void
}

function ProviderDialog({ provider, redirectUri, onClose }: DialogProps) {
  const save = useSignInChange(async (value: (name: string) => string) => {
    const body = { name: value('name'), client_id: value('client_id'), client_secret: value('client_secret') }
    if (provider) {
      await unwrap(api.PUT('/api/v1/openid-providers/{id}', { params: { path: { id: provider.id } }, body }))
    } else {
      await unwrap(api.POST('/api/v1/openid-providers', { body: { ...body, issuer: value('issuer') } }))
    }
  })
  return (
    <Dialog title={provider ? `Change ${provider.name}` : 'Add a provider'} wide steady onClose={onClose}>
      <Form action="Save" change={save} onCancel={onClose} onSubmit={(value) => save.submit(value, onClose)}>
        <Remark>At the provider, register Alcove as a client with this redirect address:</Remark>
        <Copyable text={redirectUri} what="the redirect address" />
        <Field
          label="Name"
          name="name"
          hint="For its button on the sign-in page."
          autoComplete="off"
          maxLength={60}
          isRequired
          defaultValue={provider?.name}
        />
        <Field
          label="Issuer"
          name="issuer"
          type="url"
          placeholder="https://id.example.com"
          hint={provider && 'Links belong to their issuer. For another, add a provider.'}
          isRequired
          isReadOnly={Boolean(provider)}
          defaultValue={provider?.issuer}
        />
        <Field
          label="Client ID"
          name="client_id"
          autoComplete="off"
          maxLength={500}
          isRequired
          defaultValue={provider?.client_id}
        />
        <Field
          label="Client secret"
          name="client_secret"
          type="password"
          autoComplete="new-password"
          hint={
            provider
              ? 'Leave it empty to keep the secret of the same client.'
              : 'Leave it empty for a public client.'
          }
        />
      </Form>
    </Dialog>
  )
}
