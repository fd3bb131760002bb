import {
  Bookmark,
  Download,
  Ellipsis,
  History,
  Layers,
  ListMusic,
  Luggage,
  Orbit,
  Trash2,
} from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import type { Work, WorkDetail } from '../../../api/types'
import { downloadUrl, serverUrl } from '../../../api/urls'
import { useSession } from '../../../api/useSession'
import { areaOf } from '../../../catalog/areas'
import { useStart } from '../../../catalog/useStart'
import { topLevelTypes } from '../../../catalog/words'
import { planOpening } from '../../../progress/opening'
import { IconButton } from '../../../ui/Button'
import { Menu, MenuItem, MenuSection } from '../../../ui/Menu'
import { usePluginActions } from '../../plugindisplay/OnTitle'
import { NotForMeItem } from '../../taste/NotForMeItem'
import { AddToPlaylist, EditItem, QueueItems } from './SongMenu'

const BookmarksDialog = lazy(async () => ({
  default: (await import('../../bookmarks/BookmarksDialog')).BookmarksDialog,
}))
const EarlierPlaces = lazy(async () => ({
  default: (await import('../../personal/EarlierPlaces')).EarlierPlaces,
}))
const AddToCollection = lazy(async () => ({
  default: (await import('../../collections/AddToCollection')).AddToCollection,
}))
const AddToUniverse = lazy(async () => ({
  default: (await import('../../universe/AddToUniverse')).AddToUniverse,
}))
const CopyDialog = lazy(async () => ({ default: (await import('../../devices/CopyDialog')).CopyDialog }))
const DeleteTitle = lazy(async () => ({ default: (await import('../../removal/DeleteTitle')).DeleteTitle }))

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
  const { mayCurate, isAdministrator } = useSession()
  const [dialog, setDialog] = useState<
    'playlist' | 'bookmarks' | 'places' | 'collection' | 'universe' | 'copy' | 'delete'
  >()
  const plugins = usePluginActions(work)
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
        {areaOf(work.type) !== 'read' && (
          <MenuItem icon={Luggage} isDisabled={offline} onAction={() => setDialog('copy')}>
            Prepare a smaller copy…
          </MenuItem>
        )}
        {plugins.items}
        <NotForMeItem work={work} />
        {mayCurate && (
          <MenuSection aria-label="For curators">
            <EditItem work={work} />
            {topLevelTypes.includes(work.type) && (
              <>
                <MenuItem icon={Layers} onAction={() => setDialog('collection')}>
                  Add to a Collection…
                </MenuItem>
                <MenuItem icon={Orbit} onAction={() => setDialog('universe')}>
                  Add to a Universe…
                </MenuItem>
              </>
            )}
            {isAdministrator && !work.in_vault && (
              <MenuItem icon={Trash2} onAction={() => setDialog('delete')}>
                Delete…
              </MenuItem>
            )}
          </MenuSection>
        )}
      </Menu>
      {plugins.outcome}
      <Suspense>
        {dialog === 'collection' && <AddToCollection workIds={[work.id]} onClose={close} />}
        {dialog === 'universe' && <AddToUniverse workIds={[work.id]} onClose={close} />}
        {dialog === 'playlist' && <AddToPlaylist workId={work.id} onClose={close} />}
        {dialog === 'copy' && <CopyDialog work={work} onClose={close} />}
        {dialog === 'delete' && <DeleteTitle work={work} onClose={close} />}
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
