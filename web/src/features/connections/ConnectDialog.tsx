import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { type Connection, connectionsQuery, pathOf } from './queries'

export function ConnectDialog({ connection, onClose }: { connection: Connection; onClose: () => void }) {
  // The list refreshes behind it, and what is agreed to must be what was read.
  const [{ name, disclosure, terms, credentials: asked }] = useState(connection)
  const connect = useChange(
    (credentials: Record<string, string>) =>
      unwrap(
        api.PUT('/api/v1/plugin-connections/{plugin}', {
          ...pathOf(connection),
          body: { credentials, terms },
        }),
      ),
    { touches: connectionsQuery.queryKey, inForm: true },
  )
  return (
    <Dialog title={`Connect ${name}`} onClose={onClose}>
      <Form
        action="Connect"
        change={connect}
        onCancel={onClose}
        onSubmit={(value) =>
          connect.submit(Object.fromEntries(asked.map(({ key }) => [key, value(key)])), onClose)
        }
      >
        {disclosure.length > 0 && <p>{disclosure.join(' ')}</p>}
        {asked.map(({ key, label, help }, index) => (
          <Field
            key={key}
            name={key}
            label={label}
            hint={help}
            type="password"
            autoComplete="off"
            autoFocus={index === 0}
            isRequired
          />
        ))}
      </Form>
    </Dialog>
  )
}
