import { Link } from '@tanstack/react-router'
import { Pencil, Plus, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Note, Panel } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { useAnnounce } from '../../ui/Toasts'
import styles from './Vault.module.css'

type Server = Schemas['VaultServer']

export function Servers({ settings }: { settings: Schemas['VaultSettings'] }) {
  const [adding, setAdding] = useState(false)
  const add = (
    <Button size="small" icon={Plus} onPress={() => setAdding(true)}>
      Add a server
    </Button>
  )
  return (
    <Section title="Lookups" aside={add}>
      <Note>
        A stash-box server can name the videos here, and give their covers, performers and tags. Nothing is
        sent until you choose it for a library.
      </Note>
      {settings.servers.length > 0 && !settings.lookups_on && (
        <Note warning>
          Lookups are off for all of Alcove, so nothing is asked.{' '}
          <Link to="/settings/lookups" className={styles.link}>
            Switch them on
          </Link>
        </Note>
      )}
      {settings.servers.map((server) => (
        <ServerCard key={server.id} server={server} />
      ))}
      {adding && <ServerDialog onClose={() => setAdding(false)} />}
    </Section>
  )
}

function ServerCard({ server }: { server: Server }) {
  const [dialog, setDialog] = useState<'change' | 'remove'>()
  const close = () => setDialog(undefined)
  const announce = useAnnounce()
  const params = { path: { id: server.id } }
  const test = useChange(() => unwrap(api.POST('/api/v1/vault/servers/{id}/test', { params })))
  return (
    <Panel className={styles.card}>
      <div className={styles.row}>
        <div className={styles.lines}>
          <h3>{server.name}</h3>
          <small>
            {joinFacts(
              server.endpoint,
              server.send_fingerprints ? 'is sent fingerprints' : 'no fingerprints',
              !server.has_key && 'needs its key again',
            )}
          </small>
        </div>
        <Button
          size="small"
          isPending={test.isPending}
          onPress={() => test.submit(undefined, () => announce(`${server.name} takes the key.`))}
        >
          Test
        </Button>
        <IconButton icon={Pencil} label={`Change ${server.name}`} onPress={() => setDialog('change')} />
        <IconButton icon={Trash2} label={`Remove ${server.name}`} onPress={() => setDialog('remove')} />
      </div>
      {dialog === 'change' && <ServerDialog server={server} onClose={close} />}
      {dialog === 'remove' && (
        <Confirm
          title={`Remove ${server.name}?`}
          action="Remove server"
          send={() => unwrap(api.DELETE('/api/v1/vault/servers/{id}', { params }))}
          onClose={close}
        >
          <p>
            Its address and key are forgotten, and its libraries are no longer looked up. Titles keep what
            they took from it.
          </p>
        </Confirm>
      )}
    </Panel>
  )
}

function ServerDialog({ server, onClose }: { server?: Server; onClose: () => void }) {
  const [fingerprints, setFingerprints] = useState(server?.send_fingerprints ?? false)
  const save = useChange(
    async (value: (name: string) => string) => {
      const body = {
        name: value('name'),
        endpoint: value('endpoint'),
        key: value('key'),
        send_fingerprints: fingerprints,
      }
      if (server)
        await unwrap(api.PUT('/api/v1/vault/servers/{id}', { params: { path: { id: server.id } }, body }))
      else await unwrap(api.POST('/api/v1/vault/servers', { body }))
    },
    { inForm: true },
  )
  return (
    <Dialog title={server ? 'Change server' : 'Add a stash-box server'} onClose={onClose}>
      <Form action="Save" change={save} onCancel={onClose} onSubmit={(value) => save.submit(value, onClose)}>
        <Field
          label="Name"
          name="name"
          defaultValue={server?.name}
          isRequired
          autoComplete="off"
          maxLength={60}
        />
        <Field
          label="Address"
          name="endpoint"
          defaultValue={server?.endpoint}
          placeholder="https://box.example.org/graphql"
          isRequired
          autoComplete="off"
        />
        <Field
          label="API key"
          name="key"
          type="password"
          autoComplete="off"
          isRequired={!server?.has_key}
          hint={
            server?.has_key
              ? 'Leave it empty to keep the one that is stored.'
              : 'It is sealed, and never shown again.'
          }
        />
        <Switch
          isSelected={fingerprints}
          onChange={setFingerprints}
          hint="They find far more matches, but tell the server exactly which files you have."
        >
          Send fingerprints
        </Switch>
      </Form>
    </Dialog>
  )
}
