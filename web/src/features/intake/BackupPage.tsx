import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { FileX, FolderInput, Lock, Smartphone } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { Button, buttonClass } from '../../ui/Button'
import { Copyable } from '../../ui/Copy'
import { ChoiceField } from '../../ui/Field'
import { formatAgo, formatCount, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Note, Statement } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { GuidePanel } from '../apps/GuidePanel'
import { photoGuide } from '../apps/guides'
import { appPasswordsQuery } from '../apps/queries'
import { Row } from '../devices/Rows'
import styles from './Intake.module.css'
import { backupDevicesQuery, backupsQuery, rejectedQuery } from './queries'
import { useHasOwnSpace } from './Upload'

export function BackupPage() {
  const { isAdministrator } = useSession()
  if (!useHasOwnSpace())
    return (
      <EmptyState icon={Lock} title="These photos are not open to you">
        Only the person whose profile this is can back up to it.
      </EmptyState>
    )
  return (
    <div className={styles.column}>
      <Senders />
      <RejectedNote />
      <Section title="Back up a phone">
        <GuidePanel guide={photoGuide} />
      </Section>
      {isAdministrator && <ImportFolder />}
    </div>
  )
}

const lastBackup = (backup: Schemas['Backup'] | undefined) =>
  backup
    ? `Last backup ${formatAgo(backup.last_backup_at)} · ${formatCount(backup.file_count, 'file')} in all`
    : 'Nothing backed up yet'

function Senders() {
  const backups = useQuery(backupsQuery)
  // Either is refused in a profile that is not the sign-in's own, which then has none to look after.
  const devices = useQuery(backupDevicesQuery)
  const passwords = useQuery(appPasswordsQuery)
  if (backups.error) return <ErrorState error={backups.error} onRetry={backups.refetch} />
  if (!backups.data || devices.isPending || passwords.isPending) return <Loading />

  const apps = (passwords.data ?? []).filter(({ photo_backup }) => photo_backup)
  const known = [...(devices.data ?? []), ...apps].map(({ id }) => id)
  const others = backups.data.filter(({ id }) => !known.includes(id))
  const backupOf = (id: string) => backups.data.find((backup) => backup.id === id)
  if (known.length + others.length === 0) return null
  return (
    <Section title="Phones and apps">
      <ul className={styles.rows}>
        {devices.data?.map((device) => (
          <DeviceRow key={device.id} device={device} backup={backupOf(device.id)} />
        ))}
        {apps.map(({ id, label }) => (
          <Row
            key={id}
            picture={<Smartphone size={20} />}
            title={label}
            facts={joinFacts('Backup app', lastBackup(backupOf(id)))}
            actions={
              <Link
                to="/you/apps"
                search={{ kind: 'photos' }}
                aria-label={`Manage ${label}`}
                className={buttonClass({ size: 'small' })}
              >
                Manage
              </Link>
            }
          />
        ))}
        {others.map((backup) => (
          <Row
            key={backup.id}
            picture={<Smartphone size={20} />}
            title={backup.name}
            facts={lastBackup(backup)}
            actions={null}
          />
        ))}
      </ul>
    </Section>
  )
}

function DeviceRow({ device, backup }: { device: Schemas['BackupDevice']; backup?: Schemas['Backup'] }) {
  const { session } = useSession()
  const choose = useChange((profile: string) =>
    unwrap(
      api.PUT('/api/v1/backup-devices/{id}', {
        params: { path: { id: device.id } },
        body: { profile_id: profile || null },
      }),
    ),
  )
  const isForAnother = device.profile_id && device.profile_id !== session?.profile.id
  return (
    <Row
      picture={<Smartphone size={20} />}
      title={device.name}
      facts={joinFacts('Paired device', isForAnother ? 'Its backups show in their View' : lastBackup(backup))}
      actions={
        <ChoiceField
          label="Backs up to"
          value={choose.isPending ? choose.variables : (device.profile_id ?? '')}
          options={[
            { id: '', name: 'Nobody' },
            ...device.choices.map(({ id, name }) => ({
              id,
              name: id === session?.profile.id ? 'Your photos' : `${name}’s photos`,
            })),
          ]}
          onChange={choose.mutate}
        />
      }
    >
      {!device.profile_id && <Note warning>It cannot back up until you choose whose photos these are.</Note>}
    </Row>
  )
}

function RejectedNote() {
  const { data, hasNextPage } = useInfiniteQuery(rejectedQuery)
  const count = data?.pages.flatMap(({ items }) => items).length
  if (!count) return null
  return (
    <Statement
      icon={FileX}
      title={`${hasNextPage ? 'Over ' : ''}${formatCount(count, 'file was', 'files were')} rejected`}
      actions={
        <Link to="/view/backup/rejected" className={buttonClass({ size: 'small' })}>
          See rejected files
        </Link>
      }
    >
      <Note>What Alcove cannot take is not backed up. It is kept for 30 days, and then deleted.</Note>
    </Statement>
  )
}

function ImportFolder() {
  const open = useChange(() => unwrap(api.POST('/api/v1/view/import-areas', { body: {} })))
  return (
    <Statement
      icon={FolderInput}
      title="From a folder on the server"
      actions={
        !open.data && (
          <Button size="small" isPending={open.isPending} onPress={() => open.mutate()}>
            Show my Import folder
          </Button>
        )
      }
    >
      <Note>Whatever is put in your Import folder is moved into your photos half a minute later.</Note>
      {open.data && <Copyable what="the folder’s path" text={open.data.path} />}
    </Statement>
  )
}
