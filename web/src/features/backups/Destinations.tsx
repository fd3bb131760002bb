import { Plus } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField, Field } from '../../ui/Field'
import { Beside, Form } from '../../ui/Form'
import { formatAgo } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { useAnnounce } from '../../ui/Toasts'
import { type Backup, backupsKey, type Destination, useBackupChange } from './queries'
import { Row, Rows } from './Rows'
import { describeAddress } from './words'

interface Props {
  folder: string
  destinations: Destination[]
  backups: Backup[]
}

export function Destinations({ folder, destinations, backups }: Props) {
  const [adding, setAdding] = useState(false)
  const copies = backups.flatMap((backup) => backup.copies)
  return (
    <Section
      title="Where they go"
      aside={
        <Button size="small" icon={Plus} onPress={() => setAdding(true)}>
          Add a destination
        </Button>
      }
    >
      <Rows label="Destinations">
        <Row name="This server" actions={null}>
          <Note>{folder}</Note>
          {!destinations.some(({ enabled }) => enabled) && (
            <Note>If this disk fails, the backups go with it. Add a destination somewhere else.</Note>
          )}
        </Row>
        {destinations.map((destination) => (
          <DestinationRow
            key={destination.id}
            destination={destination}
            newest={copies.find((copy) => copy.destination_id === destination.id)}
          />
        ))}
      </Rows>
      {adding && <DestinationDialog onClose={() => setAdding(false)} />}
    </Section>
  )
}

function describeCopy(copy: Schemas['BackupCopy'] | undefined): string {
  if (!copy) return 'It will get the next backup.'
  if (copy.verified_at) return `Its newest copy was read back ${formatAgo(copy.verified_at)}, and matched.`
  return copy.state === 'sending' ? 'A copy is on its way.' : `Its newest copy failed. ${copy.error}`
}

function DestinationRow({
  destination,
  newest,
}: {
  destination: Destination
  newest?: Schemas['BackupCopy']
}) {
  const { id, name, enabled } = destination
  const params = { path: { id } }
  const [dialog, setDialog] = useState<'change' | 'remove'>()
  const close = () => setDialog(undefined)
  const announce = useAnnounce()
  const test = useBackupChange(() => unwrap(api.POST('/api/v1/backup-destinations/{id}/test', { params })))
  return (
    <Row
      name={name}
      actions={
        <>
          <Button
            size="small"
            aria-label={`Test ${name}`}
            isPending={test.isPending}
            onPress={() => test.submit(undefined, () => announce(`${name} works.`))}
          >
            Test
          </Button>
          <Button size="small" aria-label={`Change ${name}`} onPress={() => setDialog('change')}>
            Change
          </Button>
          <Button size="small" aria-label={`Remove ${name}`} onPress={() => setDialog('remove')}>
            Remove
          </Button>
        </>
      }
    >
      <Note>{describeAddress(destination)}</Note>
      <Note warning={enabled && newest?.state === 'failed'}>
        {enabled ? describeCopy(newest) : 'Switched off: it gets no new backups.'}
      </Note>
      {dialog === 'change' && <DestinationDialog former={destination} onClose={close} />}
      {dialog === 'remove' && (
        <Confirm
          title={`Remove ${name}?`}
          action="Remove"
          send={() => unwrap(api.DELETE('/api/v1/backup-destinations/{id}', { params }))}
          touches={backupsKey}
          onClose={close}
        >
          <p>
            Alcove will forget it and its password. The backups that are there stay, but are no longer listed.
          </p>
        </Confirm>
      )}
    </Row>
  )
}

const kinds = [
  { id: 'folder', name: 'A folder or mounted share' },
  { id: 's3', name: 'S3 storage' },
  { id: 'webdav', name: 'WebDAV, such as Nextcloud' },
] as const

const exact = { autoComplete: 'off', autoCorrect: 'off', spellCheck: 'false' }

function DestinationDialog({ former, onClose }: { former?: Destination; onClose: () => void }) {
  const [kind, setKind] = useState(former?.kind ?? 'folder')
  const [secret, setSecret] = useState('')
  const [enabled, setEnabled] = useState(former?.enabled ?? true)
  const save = useBackupChange(
    async (body: Schemas['BackupDestinationChange']) => {
      if (!former) return unwrap(api.POST('/api/v1/backup-destinations', { body }))
      await unwrap(api.PUT('/api/v1/backup-destinations/{id}', { params: { path: { id: former.id } }, body }))
    },
    { inForm: true },
  )
  const stored = former?.kind === kind ? former : undefined
  const field = (name: 'path' | 'url' | 'bucket' | 'region' | 'user') => ({
    ...exact,
    name,
    defaultValue: stored?.[name],
  })
  const submit = (value: (name: string) => string) =>
    save.submit(
      {
        name: value('destination_name'),
        kind,
        path: value('path'),
        url: value('url'),
        bucket: value('bucket'),
        region: value('region'),
        user: value('user'),
        secret,
        enabled,
      },
      onClose,
    )
  return (
    <Dialog title={former ? `Change ${former.name}` : 'Add a destination'} steady onClose={onClose}>
      <Form action={enabled ? 'Test and save' : 'Save'} change={save} onCancel={onClose} onSubmit={submit}>
        <Field
          {...exact}
          label="Name"
          name="destination_name"
          maxLength={100}
          isRequired
          autoFocus
          defaultValue={former?.name}
        />
        <ChoiceField label="Kind" value={kind} options={kinds} onChange={setKind} />
        {kind === 'folder' ? (
          <Field
            {...field('path')}
            label="Folder on the server"
            placeholder="/mnt/nas/alcove"
            hint="It must exist, and lie outside your libraries."
            isRequired
          />
        ) : (
          <Field
            {...field('url')}
            key={kind}
            label={kind === 's3' ? 'Endpoint' : 'Address of the folder'}
            type="url"
            placeholder={kind === 's3' ? 'https://s3.example.com' : 'https://cloud.example.com/dav/alcove'}
            hint="Use https, unless it is on your home network."
            isRequired
          />
        )}
        {kind === 's3' && (
          <>
            <Field {...field('bucket')} label="Bucket" isRequired />
            <Beside>
              <Field {...field('path')} label="Folder in it" placeholder="Optional" />
              <Field {...field('region')} label="Region" placeholder="Optional" />
            </Beside>
          </>
        )}
        {kind !== 'folder' && (
          <Beside>
            <Field
              {...field('user')}
              label={kind === 's3' ? 'Access key' : 'User name'}
              isRequired={kind === 's3'}
            />
            <Field
              label={kind === 's3' ? 'Secret key' : 'Its password'}
              type="password"
              autoComplete="new-password"
              placeholder={stored?.user ? 'Unchanged' : undefined}
              value={secret}
              onChange={setSecret}
            />
          </Beside>
        )}
        {former && (
          <Switch isSelected={enabled} onChange={setEnabled}>
            Send backups here
          </Switch>
        )}
      </Form>
    </Dialog>
  )
}
