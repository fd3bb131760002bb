import { Download, Trash2, Upload } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { saveAs } from '../../api/files'
import { Button, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { FileButton } from '../../ui/FileButton'
import { formatBytes, formatList, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { type Backup, backupsKey, type Destination, useBackupChange } from './queries'
import { Restore } from './Restore'
import { Row, Rows } from './Rows'
import { uploadBackup } from './upload'
import { backupExtension, formatMoment } from './words'

export function BackupList({ backups, destinations }: { backups: Backup[]; destinations: Destination[] }) {
  const [restoring, setRestoring] = useState<string>()
  const upload = useBackupChange(uploadBackup)
  const close = () => setRestoring(undefined)
  return (
    <Section
      title="Your backups"
      aside={
        <FileButton
          icon={Upload}
          accept={[backupExtension]}
          isPending={upload.isPending}
          onChoose={(file) => upload.submit(file, setRestoring)}
        >
          Restore from a file
        </FileButton>
      }
    >
      {backups.length === 0 ? (
        <Note>There are none yet.</Note>
      ) : (
        <Rows label="Backups">
          {backups.map((backup) => (
            <BackupRow
              key={backup.name}
              backup={backup}
              destinations={destinations}
              onRestore={() => setRestoring(backup.name)}
            />
          ))}
        </Rows>
      )}
      {restoring && (
        <Dialog title="Restore a backup" steady onClose={close}>
          <Restore name={restoring} onCancel={close} />
        </Dialog>
      )}
    </Section>
  )
}

interface RowProps {
  backup: Backup
  destinations: Destination[]
  onRestore: () => void
}

function BackupRow({ backup: { name, copies, ...backup }, destinations, onRestore }: RowProps) {
  const [deleting, setDeleting] = useState(false)
  const params = { path: { backup: name } }
  const download = useBackupChange(async () =>
    saveAs(await unwrap(api.GET('/stream/backups/{backup}', { params, parseAs: 'blob' })), name),
  )
  const placesOf = (...states: string[]) =>
    formatList(
      copies
        .filter(({ state }) => states.includes(state))
        .map((copy) => destinations.find(({ id }) => id === copy.destination_id)?.name ?? 'this server'),
    )
  const [good, failed, sending] = [placesOf('verified'), placesOf('failed'), placesOf('sending')]
  const found = placesOf('found') && !good
  const made = formatMoment(backup.created_at)
  return (
    <Row
      name={found ? name : made}
      actions={
        <>
          {(good || found) && (
            <>
              <Button size="small" aria-label={`Restore the backup of ${made}`} onPress={onRestore}>
                Restore
              </Button>
              <IconButton
                icon={Download}
                size="small"
                label={`Download the backup of ${made}`}
                isPending={download.isPending}
                onPress={() => download.mutate()}
              />
            </>
          )}
          <IconButton
            icon={Trash2}
            size="small"
            label={`Delete the backup of ${made}`}
            onPress={() => setDeleting(true)}
          />
        </>
      }
    >
      <Note>
        {joinFacts(
          formatBytes(backup.size_bytes),
          backup.encrypted && 'Encrypted',
          good && `Read back from ${good}`,
          found && 'Kept until you delete it',
          sending && `On its way to ${sending}`,
        )}
      </Note>
      {failed && <Note warning>No good copy at {failed}.</Note>}
      {deleting && (
        <Confirm
          title={`Delete the backup of ${made}?`}
          action="Delete"
          send={() => unwrap(api.DELETE('/api/v1/backups/{backup}', { params }))}
          touches={backupsKey}
          onClose={() => setDeleting(false)}
        >
          <p>It will be deleted for good from {placesOf('verified', 'failed', 'sending', 'found')}.</p>
        </Confirm>
      )}
    </Row>
  )
}
