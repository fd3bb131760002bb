import { useQuery } from '@tanstack/react-query'
import { DatabaseBackup, Hourglass, TriangleAlert } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { Button } from '../../ui/Button'
import { formatAgo, formatCount, formatDate } from '../../ui/format'
import { Note, Stack, Statement } from '../../ui/Panel'
import { ProgressBar } from '../../ui/ProgressBar'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { BackupList } from './BackupList'
import { Destinations } from './Destinations'
import { type Backup, overviewQuery, type Settings, useBackupChange } from './queries'
import { Routine } from './Routine'

export function BackupSettings() {
  useDocumentTitle('Backups')
  const { data, error, refetch } = useQuery(overviewQuery)
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const { settings, backups, destinations, restore } = data
  return (
    <>
      <Stack>
        <Standing task={settings.backup} backups={backups} />
        {restore && <LastRestore restore={restore} />}
        <Routine settings={settings} />
      </Stack>
      <Destinations folder={settings.folder} destinations={destinations} backups={backups} />
      <BackupList backups={backups} destinations={destinations} />
    </>
  )
}

function Standing({ task, backups }: { task: Settings['backup']; backups: Backup[] }) {
  const backUp = useBackupChange(() => unwrap(api.POST('/api/v1/backups')))
  const newest = backups.find(({ copies }) => copies.some(({ state }) => state === 'verified'))
  const working = task.state !== 'idle'
  const fault = !working && task.last_run?.outcome === 'failed' && task.last_run.message
  let title = newest ? `Backed up ${formatAgo(newest.created_at)}` : 'Nothing is backed up yet'
  if (fault) title = 'The last backup had trouble'
  if (working) title = 'Backing up'
  return (
    <Statement
      icon={fault ? TriangleAlert : DatabaseBackup}
      title={title}
      actions={
        <Button variant="primary" isPending={working || backUp.isPending} onPress={() => backUp.mutate()}>
          Back up now
        </Button>
      }
    >
      {fault && <Note warning>{fault}</Note>}
      <Note>
        A backup holds people, settings, places, history, lists and corrections. It does not hold your media
        or photos: copy those yourself.
      </Note>
      {working && <ProgressBar label="Backing up" />}
    </Statement>
  )
}

function LastRestore({ restore }: { restore: Schemas['PastRestore'] }) {
  const { waiting, attached, yielded, purged } = restore
  const entries = (count: number) => formatCount(count, 'entry', 'entries')
  if (waiting === 0 && Date.now() - Date.parse(restore.restored_at) > 7 * 86_400_000) return null
  const settled = purged > 0 ? 'Nothing is waiting any more' : 'Everything is back on its title'
  return (
    <Statement icon={Hourglass} title={waiting > 0 ? `${entries(waiting)} waiting for a title` : settled}>
      <Note>
        The backup of {formatDate(restore.backup_created_at)} was restored {formatAgo(restore.restored_at)}.{' '}
        {attached > 0 && `${entries(attached)} came back as titles were found. `}
        {yielded > 0 && `${entries(yielded)} gave way to newer ones. `}
        {purged > 0 && `${entries(purged)} waited too long and went. `}
        {waiting > 0 &&
          'Places, bookmarks and corrections return as a scan finds their files, under any name or path.'}
      </Note>
    </Statement>
  )
}
