import { useNavigate } from '@tanstack/react-router'
import { Copy, Download, Ellipsis, Pencil, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Playlist, Work } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { useChange } from '../../api/useChange'
import { IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Remark } from '../../ui/Entries'
import { Form } from '../../ui/Form'
import { Menu, MenuItem } from '../../ui/Menu'
import { QueueItems } from '../browse/title/SongMenu'
import { NameDialog } from './dialogs'
import { changePlaylist, createPlaylist } from './queries'

export function PlaylistMenu({
  playlist: { id, title, own },
  tracks,
}: {
  playlist: Playlist
  tracks: Work[]
}) {
  const navigate = useNavigate()
  const [task, setTask] = useState<'rename' | 'copy' | 'delete'>()
  const close = () => setTask(undefined)
  const remove = useChange(
    () =>
      unwrap(api.DELETE('/api/v1/playlists/{id}', { params: { path: { id } } })).then(() =>
        navigate({ to: '/collections', replace: true }),
      ),
    { inForm: true },
  )
  async function copy(name: string) {
    const made = await createPlaylist(
      name,
      tracks.map((track) => track.id),
    )
    await navigate({ to: '/playlists/$playlistId', params: { playlistId: made.id } })
  }

  return (
    <>
      <Menu
        placement="bottom start"
        trigger={<IconButton icon={Ellipsis} variant="secondary" size="large" label="More" />}
      >
        {tracks.length > 0 && <QueueItems tracks={tracks} />}
        {own && (
          <MenuItem icon={Pencil} onAction={() => setTask('rename')}>
            Rename…
          </MenuItem>
        )}
        <MenuItem icon={Copy} onAction={() => setTask('copy')}>
          {own ? 'Make a copy…' : 'Make a copy to change…'}
        </MenuItem>
        <MenuItem icon={Download} href={serverUrl(`stream/playlists/${id}`)} download>
          Save as M3U
        </MenuItem>
        {own && (
          <MenuItem icon={Trash2} onAction={() => setTask('delete')}>
            Delete…
          </MenuItem>
        )}
      </Menu>
      {task === 'rename' && (
        <NameDialog
          title="Rename"
          action="Rename"
          name={title}
          save={(name) => changePlaylist(id, { title: name })}
          onClose={close}
        />
      )}
      {task === 'copy' && (
        <NameDialog title="Your copy" action="Create" name={title} save={copy} onClose={close} />
      )}
      {task === 'delete' && (
        <Dialog title={`Delete ${title}?`} role="alertdialog" onClose={close}>
          <Form
            action="Delete playlist"
            danger
            change={remove}
            onCancel={close}
            onSubmit={() => remove.mutate()}
          >
            <Remark>The list goes for good. Its songs stay in the library.</Remark>
          </Form>
        </Dialog>
      )}
    </>
  )
}
