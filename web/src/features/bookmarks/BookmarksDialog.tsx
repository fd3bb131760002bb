import { BookmarkPlus, Ellipsis, Pencil, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Bookmark } from '../../api/types'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { Button, IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Entries, Entry, Remark } from '../../ui/Entries'
import { FormError } from '../../ui/Field'
import { formatClock, joinFacts } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { Loading } from '../../ui/Spinner'
import { BookmarkForm } from './BookmarkForm'
import { ExportForm, Packs } from './Packs'
import { type Marked, offsetOf, useBookmarks } from './queries'

interface Props {
  marked: Marked
  /** Where the player was when this opened, if there is a player. Times are on the title's clock. */
  now?: number
  onGo: (from: number, to: number | undefined) => void
  onClose: () => void
}

/** The moments and scenes that are marked in a video or an audiobook. */
export function BookmarksDialog({ marked, now, onGo, onClose }: Props) {
  const { isAdministrator } = useSession()
  const { data: bookmarks, error } = useBookmarks(marked)
  const [task, setTask] = useState<Bookmark | number | 'export'>()
  const remove = useChange(
    (id: string) => unwrap(api.DELETE('/api/v1/bookmarks/{id}', { params: { path: { id } } })),
    {
      touches: keys.bookmarks(marked.workId),
    },
  )
  const offset = offsetOf(marked)
  const done = () => setTask(undefined)

  if (task !== undefined) {
    return (
      <Dialog key="task" title={task === 'export' ? 'Save as a pack' : 'Bookmark'} onClose={done}>
        {task === 'export' ? (
          <ExportForm marked={marked} onDone={done} />
        ) : (
          <BookmarkForm marked={marked} subject={task} onDone={done} />
        )}
      </Dialog>
    )
  }

  const row = (bookmark: Bookmark) => {
    const { id, note, description, chapter_title, pack_name, global, position_seconds, end_seconds } =
      bookmark
    const [from, to] = [position_seconds - offset, end_seconds && end_seconds - offset]
    const name = note || (to ? 'Scene' : 'Bookmark')
    return (
      <Entry
        key={id}
        lead={formatClock(from)}
        details={[
          description,
          joinFacts(to && `Until ${formatClock(to)}`, chapter_title, global && 'For everyone', pack_name),
        ]}
        onPress={() => {
          onGo(from, to)
          onClose()
        }}
        actions={
          !pack_name &&
          (!global || isAdministrator) && (
            <Menu trigger={<IconButton icon={Ellipsis} size="small" label={`Actions for ${name}`} />}>
              <MenuItem icon={Pencil} onAction={() => setTask(bookmark)}>
                Change…
              </MenuItem>
              <MenuItem icon={Trash2} onAction={() => remove.mutate(id)}>
                {global ? 'Delete for everyone' : 'Delete'}
              </MenuItem>
            </Menu>
          )
        }
      >
        {name}
      </Entry>
    )
  }

  return (
    <Dialog title="Bookmarks" onClose={onClose}>
      {now !== undefined && (
        <Button variant="primary" icon={BookmarkPlus} autoFocus onPress={() => setTask(now)}>
          Bookmark {formatClock(now)}
        </Button>
      )}
      {!bookmarks && (error ? <FormError error={error} /> : <Loading />)}
      {bookmarks?.length === 0 && (
        <Remark>None yet. While it plays, mark a moment or a scene to come back to.</Remark>
      )}
      {bookmarks && bookmarks.length > 0 && <Entries label="Bookmarks">{bookmarks.map(row)}</Entries>}
      <Packs
        marked={marked}
        onExport={bookmarks?.some(({ pack_name }) => !pack_name) ? () => setTask('export') : undefined}
      />
    </Dialog>
  )
}
