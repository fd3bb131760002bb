import { useQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Playlist } from '../../api/types'
import { useChange } from '../../api/useChange'
import { countOf } from '../../catalog/words'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Entries, Entry } from '../../ui/Entries'
import { Field, FormError } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Loading } from '../../ui/Spinner'
import { useAnnounce } from '../../ui/Toasts'
import { createPlaylist, playlistsQuery } from './queries'

interface NameProps {
  title: string
  action: string
  name?: string
  save: (name: string) => Promise<unknown>
  onClose: () => void
}

export function NameDialog({ title, action, name, save, onClose }: NameProps) {
  const change = useChange(save, { inForm: true })
  return (
    <Dialog title={title} onClose={onClose}>
      <Form
        action={action}
        change={change}
        onCancel={onClose}
        onSubmit={(value) => change.mutate(value('name'), { onSuccess: onClose })}
      >
        <Field label="Name" name="name" isRequired maxLength={200} defaultValue={name} autoFocus />
      </Form>
    </Dialog>
  )
}

/** Puts a song or an album in one of the person's playlists, or in a new one. */
export function AddToPlaylist({ workId, onClose }: { workId: string; onClose: () => void }) {
  const { data, error } = useQuery(playlistsQuery)
  const own = data?.filter((playlist) => playlist.own)
  const [naming, setNaming] = useState(false)
  const announce = useAnnounce()
  const told = ({ title }: Playlist) => announce(`Added to ${title}.`)
  const add = useChange(
    (id: string) =>
      unwrap(
        api.POST('/api/v1/playlists/{id}/items', { params: { path: { id } }, body: { work_ids: [workId] } }),
      ).then(told),
    { inForm: true },
  )

  if (naming) {
    return (
      <NameDialog
        title="New playlist"
        action="Create"
        save={(name) => createPlaylist(name, [workId]).then(told)}
        onClose={onClose}
      />
    )
  }
  return (
    <Dialog title="Add to a playlist" onClose={onClose}>
      {!own && !error && <Loading />}
      {own && own.length > 0 && (
        <Entries label="Your playlists">
          {own.map(({ id, title, work_count }) => (
            <Entry
              key={id}
              details={[countOf(work_count, 'track')]}
              onPress={() => add.isPending || add.mutate(id, { onSuccess: onClose })}
            >
              {title}
            </Entry>
          ))}
        </Entries>
      )}
      <FormError error={error ?? add.error} />
      <Button icon={Plus} onPress={() => setNaming(true)}>
        New playlist
      </Button>
    </Dialog>
  )
}
