import { Bookmark, Download, Ellipsis, History, ListMusic } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import type { Work, WorkDetail } from '../../../api/types'
import { downloadUrl, serverUrl } from '../../../api/urls'
import { areaOf } from '../../../catalog/areas'
import { useStart } from '../../../catalog/useStart'
import { planOpening } from '../../../progress/opening'
import { IconButton } from '../../../ui/Button'
import { Menu, MenuItem } from '../../../ui/Menu'
import { AddToPlaylist, QueueItems } from './SongMenu'

const BookmarksDialog = lazy(async () => ({
  default: (await import('../../bookmarks/BookmarksDialog')).BookmarksDialog,
}))
const EarlierPlaces = lazy(async () => ({
  default: (await import('../../personal/EarlierPlaces')).EarlierPlaces,
}))

export function TitleMenu({
  work,
  contents,
  offline,
}: {
  work: WorkDetail
  contents: Work[]
  offline: boolean
}) {
  const start = useStart()
  const [dialog, setDialog] = useState<'playlist' | 'bookmarks' | 'places'>()
  const close = () => setDialog(undefined)
  const [file] = planOpening(work).files
  const onlyFile = work.files.length === 1 ? file : undefined

  return (
    <>
      <Menu
        placement="bottom start"
        trigger={<IconButton icon={Ellipsis} variant="secondary" size="large" label="More" />}
      >
        {work.type === 'album' && (
          <>
            <QueueItems tracks={contents} />
            <MenuItem icon={ListMusic} onAction={() => setDialog('playlist')}>
              Add to a playlist…
            </MenuItem>
          </>
        )}
        {file && areaOf(work.type) !== 'read' && (
          <MenuItem icon={Bookmark} onAction={() => setDialog('bookmarks')}>
            Bookmarks…
          </MenuItem>
        )}
        {file && (
          <MenuItem icon={History} onAction={() => setDialog('places')}>
            Earlier places…
          </MenuItem>
        )}
        <MenuItem
          icon={Download}
          isDisabled={offline}
          href={onlyFile ? downloadUrl(onlyFile.id) : serverUrl(`stream/works/${work.id}/download`)}
          download
        >
          {onlyFile ? 'Download' : 'Download all, as a zip'}
        </MenuItem>
      </Menu>
      <Suspense>
        {dialog === 'playlist' && <AddToPlaylist workId={work.id} onClose={close} />}
        {dialog === 'places' && <EarlierPlaces work={work} onClose={close} />}
        {dialog === 'bookmarks' && file && (
          <BookmarksDialog
            marked={{ workId: work.id, file }}
            onGo={(from) =>
              start(work, { edition: file.edition_id, at: from + (file.work_start_seconds ?? 0) })
            }
            onClose={close}
          />
        )}
      </Suspense>
    </>
  )
}
