import {
  Archive,
  ArchiveRestore,
  CalendarClock,
  CheckCheck,
  Download,
  Ellipsis,
  Eye,
  EyeOff,
  Heart,
  Tag,
  Text,
  Trash2,
  Undo2,
  Users,
} from 'lucide-react'
import { type ComponentType, type ReactNode, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { serverUrl } from '../../api/urls'
import { Button, IconButton } from '../../ui/Button'
import { formatBytes, formatCount } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { useAnnounce, useReportError } from '../../ui/Toasts'
import { type Edit, EditDialog, editNames } from './edit/EditDialog'
import { type ItemChange, useItemChange } from './edit/useItemChange'
import type { Item, PhotoFeed } from './feed'
import type { SelectionProps } from './parts'

interface Props extends Omit<SelectionProps, 'space'> {
  feed: PhotoFeed
  actions: ComponentType<SelectionProps>[]
  onSelectAll?: () => void
  /** More for its menu. */
  children?: ReactNode
}

const editIcons = { tags: Tag, people: Users, caption: Text, date: CalendarClock }

function save(url: string) {
  Object.assign(document.createElement('a'), { href: url, download: '' }).click()
}

/** What can be done with a selection, or with the open item. */
export function Actions({ feed, actions, items, onDone, onSelectAll, children }: Props) {
  const announce = useAnnounce()
  const reportError = useReportError()
  const change = useItemChange(items)
  const [edit, setEdit] = useState<Edit>()
  const make = (body: ItemChange, news?: string) => () =>
    change.submit(body, () => {
      if (news) announce(`${formatCount(items.length, 'item')} ${news}.`)
      onDone()
    })
  const [archived, hidden, trashed] = ['archived', 'hidden', 'trashed'].map((state) =>
    items.every((item) => item.state === state),
  )
  const favorite = items.every((item) => item.favorite)
  const editable = feed.changeable && !trashed

  const [only] = items.length === 1 ? items : []
  const zips = feed.own && (!only || only.has_motion || only.has_raw)
  const original = only && !feed.noDownloads && feed.originalUrl?.(only)
  async function zip(items: Item[]) {
    const body = { item_ids: items.map(({ id }) => id) }
    const { ticket, file_count, size_bytes } = await unwrap(api.POST('/api/v1/view/zips', { body }))
    save(serverUrl(`stream/view/zip?ticket=${ticket}`))
    announce(`Downloading ${formatCount(file_count, 'file')}, ${formatBytes(size_bytes)}.`)
  }

  return (
    <>
      {[...actions.entries()].map(([place, Action]) => (
        <Action key={place} items={items} space={items[0]?.shared ? 'shared' : 'mine'} onDone={onDone} />
      ))}
      {feed.changeable && trashed && (
        <Button icon={Undo2} isPending={change.isPending} onPress={make({ trashed: false }, 'restored')}>
          Restore
        </Button>
      )}
      {editable && (
        <>
          <IconButton
            icon={Heart}
            filled={favorite}
            label={favorite ? 'Remove from favourites' : 'Favourite'}
            isPending={change.isPending}
            onPress={make({ favorite: !favorite })}
          />
          <IconButton
            icon={Trash2}
            label="Move to Trash"
            isPending={change.isPending}
            onPress={make({ trashed: true }, 'moved to the Trash')}
          />
        </>
      )}
      {(editable || zips || original || onSelectAll || children) && (
        <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
          {children}
          {onSelectAll && (
            <MenuItem icon={CheckCheck} onAction={onSelectAll}>
              Select all
            </MenuItem>
          )}
          {original && (
            <MenuItem icon={Download} onAction={() => save(`${original}?download=true`)}>
              Download
            </MenuItem>
          )}
          {zips && (
            <MenuItem icon={Download} onAction={() => zip(items).catch(reportError)}>
              {only ? 'Download all its files as zip' : 'Download as zip'}
            </MenuItem>
          )}
          {editable &&
            (Object.keys(editNames) as Edit[]).map((each) => (
              <MenuItem key={each} icon={editIcons[each]} onAction={() => setEdit(each)}>
                {`${editNames[each]}…`}
              </MenuItem>
            ))}
          {editable && !hidden && (
            <MenuItem
              icon={archived ? ArchiveRestore : Archive}
              onAction={make({ archived: !archived }, archived ? 'taken out of the Archive' : 'archived')}
            >
              {archived ? 'Unarchive' : 'Archive'}
            </MenuItem>
          )}
          {editable && (
            <MenuItem
              icon={hidden ? Eye : EyeOff}
              onAction={make({ hidden: !hidden }, hidden ? 'no longer hidden' : 'hidden')}
            >
              {hidden ? 'Unhide' : 'Hide'}
            </MenuItem>
          )}
        </Menu>
      )}
      {edit && (
        <EditDialog
          edit={edit}
          feed={feed}
          items={items}
          onClose={() => setEdit(undefined)}
          onSaved={() => {
            setEdit(undefined)
            announce('Saved.')
            onDone()
          }}
        />
      )}
    </>
  )
}
