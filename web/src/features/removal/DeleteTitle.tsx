import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Schemas, Work } from '../../api/types'
import { areaOf } from '../../catalog/areas'
import { Dialog } from '../../ui/Dialog'
import { FormError } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatBytes, formatCount, formatList } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { Spinner } from '../../ui/Spinner'
import { useAnnounce } from '../../ui/Toasts'
import { FileList } from './FileList'
import styles from './Removal.module.css'

type Deletion = Schemas['Deletion']

const parts: Partial<Record<Work['type'], string>> = {
  show: ' with all its seasons and episodes',
  season: ' with all its episodes',
  album: ' with all its songs',
}

/** Says exactly what deleting a title does, and deletes it only if that still holds. */
export function DeleteTitle({ work, onClose }: { work: Work; onClose: () => void }) {
  const [navigate, announce, client] = [useNavigate(), useAnnounce(), useQueryClient()]
  const params = { path: { id: work.id } }
  // Never refreshed unasked: what is confirmed must be what was read.
  const plan = useQuery({
    queryKey: ['deletion', work.id],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/works/{id}/deletion', { params, signal })),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  })
  const remove = useMutation({
    mutationFn: ({ confirmation }: Deletion) =>
      unwrap(api.POST('/api/v1/works/{id}/deletion', { params, body: { confirmation } })),
    onError: () => plan.refetch(),
    async onSuccess() {
      announce(`${work.title} has been deleted.`)
      await navigate({
        to: work.in_vault ? '/vault' : `/${areaOf(work.type)}`,
        replace: true,
        ignoreBlocker: true,
      })
      await client.invalidateQueries({ queryKey: keys.catalog })
    },
  })
  const deletion = plan.data

  return (
    <Dialog title={`Delete ${work.title}?`} role="alertdialog" onClose={onClose}>
      {deletion ? (
        <Form
          action="Delete"
          danger
          change={remove}
          onCancel={onClose}
          onSubmit={() => remove.mutate(deletion)}
        >
          <Consequences deletion={deletion} inVault={Boolean(work.in_vault)} />
        </Form>
      ) : plan.error ? (
        <FormError error={plan.error} />
      ) : (
        <Spinner />
      )}
    </Dialog>
  )
}

function Consequences({ deletion, inVault }: { deletion: Deletion; inVault: boolean }) {
  const { type, also_deleted: also, files, kept_days: days } = deletion
  const withFate = (fate: string) => files.filter((file) => file.fate === fate)
  const [recycled, staying, missing] = [withFate('recycled'), withFate('stays'), withFate('missing')]
  const size = recycled.reduce((sum, file) => sum + file.size_bytes, 0)
  return (
    <>
      <p>
        It leaves the library{parts[type]}. Everyone’s progress, ratings, bookmarks and highlights in it go{' '}
        <strong>for good</strong>, as do your edits and its place in playlists and Collections.
      </p>
      {also.length > 0 && (
        <p>
          <strong>{formatList(also)}</strong> would have no file left, and {also.length > 1 ? 'go' : 'goes'}{' '}
          too.
        </p>
      )}
      <Group label="To the recycle bin" files={recycled}>
        <strong>{formatCount(recycled.length, 'file goes', 'files go')} to the recycle bin</strong> for {days}{' '}
        days ({formatBytes(size)}).
      </Group>
      <Group label="Staying on the drive" files={staying}>
        <strong>{formatCount(staying.length, 'file stays', 'files stay')} on the drive</strong>, and scans
        will pass over {staying.length > 1 ? 'them' : 'it'}.{' '}
        {[...new Set(staying.map((file) => file.reason))].join(' ')}
      </Group>
      <Group label="Already missing" files={missing}>
        <strong>{formatCount(missing.length, 'file is', 'files are')} already missing</strong>, and will be
        forgotten.
      </Group>
      <Note>
        No other file is touched, and no folder. You can bring the title back under{' '}
        {inVault ? 'Vault › Manage' : 'Settings › Recycle bin'}, but it returns as new, without anyone’s
        progress.
      </Note>
    </>
  )
}

function Group({ label, files, children }: { label: string; files: Deletion['files']; children: ReactNode }) {
  if (files.length === 0) return null
  return (
    <div className={styles.group}>
      <p>{children}</p>
      <FileList label={label} paths={files.map((file) => file.path)} />
    </div>
  )
}
