import { useQuery } from '@tanstack/react-query'
import { Folder, FolderPlus, Pencil, RefreshCw, Trash2, TriangleAlert, Unplug } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField, Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatCount, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Actions, Note, Panel } from '../../ui/Panel'
import { PageFallback } from '../browse/PageFallback'
import { Exclusions } from '../removal/Exclusions'
import { FolderPicker } from '../scan/FolderPicker'
import { kindNames } from '../scan/words'
import { overviewQuery, settingsQuery } from './queries'
import { Servers } from './Servers'
import styles from './Vault.module.css'
import { VaultPage } from './VaultFrame'

type Settings = Schemas['VaultSettings']

export function ManagePage() {
  const query = useQuery(settingsQuery)
  const overview = useQuery(overviewQuery).data
  const [adding, setAdding] = useState(false)
  const scan = useChange(() => unwrap(api.POST('/api/v1/vault/scan')))
  const settings = query.data
  if (!settings || !overview) return <PageFallback query={query} />

  const actions = (
    <Actions>
      {overview.libraries.length > 0 && (
        <Button
          size="small"
          icon={RefreshCw}
          isPending={scan.isPending || overview.working}
          onPress={() => scan.mutate()}
        >
          Scan and look up
        </Button>
      )}
      <Button size="small" variant="primary" icon={FolderPlus} onPress={() => setAdding(true)}>
        Add a folder
      </Button>
    </Actions>
  )
  return (
    <VaultPage>
      <div className={styles.column}>
        <Section title="Libraries" aside={actions}>
          {overview.libraries.length === 0 && (
            <Note>
              Add a folder that is not in Alcove yet, nor inside one that is. The Vault has one library for
              each kind.
            </Note>
          )}
          {settings.waiting > 0 && (
            <Note>
              Waiting since a restore:{' '}
              {formatCount(settings.waiting, 'bookmark, place or edit', 'bookmarks, places and edits')}. Each
              returns when its file is scanned.
            </Note>
          )}
          {overview.libraries.map((library) => (
            <Library key={library.id} library={library} settings={settings} />
          ))}
        </Section>
        <Servers settings={settings} />
        <Exclusions list="vault" />
        {settings.problems.length > 0 && (
          <Section title="Could not be read">
            <ul className={styles.rows}>
              {settings.problems.map(({ path, reason }) => (
                <li key={path} className={styles.row}>
                  <TriangleAlert size={18} />
                  <span className={styles.lines}>
                    {path} <small>{reason}</small>
                  </span>
                </li>
              ))}
            </ul>
          </Section>
        )}
      </div>
      {adding && <AddFolder onClose={() => setAdding(false)} />}
    </VaultPage>
  )
}

function AddFolder({ onClose }: { onClose: () => void }) {
  const [confirmed, setConfirmed] = useState(false)
  return (
    <Dialog title="Add a folder to the Vault" wide onClose={onClose}>
      <FolderPicker
        onAdded={onClose}
        cancel={
          <Button variant="ghost" onPress={onClose}>
            Cancel
          </Button>
        }
        into={{
          kind: 'adult_content',
          kinds: kindNames,
          send: (folder) =>
            unwrap(api.POST('/api/v1/vault/folders', { body: { ...folder, adults_confirmed: confirmed } })),
        }}
      >
        <label className={styles.tick}>
          <input
            type="checkbox"
            checked={confirmed}
            onChange={({ target }) => setConfirmed(target.checked)}
          />
          Only adults will open the Vault, and everyone shown in adult material in it is an adult.
        </label>
      </FolderPicker>
    </Dialog>
  )
}

function Library({ library, settings }: { library: Schemas['VaultLibrary']; settings: Settings }) {
  const [editing, setEditing] = useState(false)
  const [removing, setRemoving] = useState<Schemas['VaultFolder']>()
  const server = settings.servers.find(({ id }) => id === library.server_id)
  return (
    <Panel className={styles.card}>
      <div className={styles.row}>
        <div className={styles.lines}>
          <h3>{library.name}</h3>
          <small>
            {joinFacts(
              kindNames[library.kind],
              formatCount(library.title_count, 'title'),
              server ? `looked up on ${server.name}` : 'never looked up',
            )}
          </small>
        </div>
        <IconButton icon={Pencil} label={`Change ${library.name}`} onPress={() => setEditing(true)} />
      </div>
      {settings.folders
        .filter((folder) => folder.library_id === library.id)
        .map((folder) => (
          <div key={folder.id} className={styles.row}>
            {folder.offline ? <Unplug size={18} /> : <Folder size={18} />}
            <span className={styles.lines}>
              {folder.path}{' '}
              <small>
                {joinFacts(folder.offline && 'Drive offline', formatCount(folder.file_count, 'file'))}
              </small>
            </span>
            <IconButton icon={Trash2} label={`Remove ${folder.path}`} onPress={() => setRemoving(folder)} />
          </div>
        ))}
      {editing && (
        <LibraryDialog library={library} servers={settings.servers} onClose={() => setEditing(false)} />
      )}
      {removing && (
        <Confirm
          title="Remove this folder?"
          action="Remove folder"
          send={() =>
            unwrap(api.DELETE('/api/v1/vault/folders/{id}', { params: { path: { id: removing.id } } }))
          }
          onClose={() => setRemoving(undefined)}
        >
          <p>
            The titles from its {formatCount(removing.file_count, 'file')} leave the Vault, with their edits,
            matches and everyone’s place in them. No file is touched, and administrators will see the folder
            in the picker again.
          </p>
        </Confirm>
      )}
    </Panel>
  )
}

function LibraryDialog(props: {
  library: Schemas['VaultLibrary']
  servers: Settings['servers']
  onClose: () => void
}) {
  const { library, servers, onClose } = props
  const [server, setServer] = useState(library.server_id ?? '')
  const save = useChange(
    (name: string) =>
      unwrap(
        api.PUT('/api/v1/vault/libraries/{id}', {
          params: { path: { id: library.id } },
          body: { name, server_id: server || null },
        }),
      ),
    { inForm: true },
  )
  return (
    <Dialog title="Change library" onClose={onClose}>
      <Form
        action="Save"
        change={save}
        onCancel={onClose}
        onSubmit={(value) => save.submit(value('name'), onClose)}
      >
        <Field
          label="Name"
          name="name"
          defaultValue={library.name}
          isRequired
          autoComplete="off"
          maxLength={60}
        />
        {library.can_be_looked_up && (
          <>
            <ChoiceField
              label="Look it up on"
              value={server}
              options={[{ id: '', name: 'No server' }, ...servers]}
              onChange={setServer}
            />
            <Note>
              {servers.length > 0
                ? 'That server is sent each video’s title or product code, and its fingerprints if you have allowed them.'
                : 'Add a stash-box server first, to have this library looked up.'}
            </Note>
          </>
        )}
      </Form>
    </Dialog>
  )
}
