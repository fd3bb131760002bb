import { useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useParams } from '@tanstack/react-router'
import {
  ArrowUpDown,
  BookImage,
  Ellipsis,
  ImageMinus,
  ImagePlus,
  Images,
  Pencil,
  Share2,
  Trash2,
} from 'lucide-react'
import { useMemo, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { hasStatus } from '../../api/errors'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { describeRule } from '../../rules/words'
import { Button, buttonClass, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Remark } from '../../ui/Entries'
import { formatCount, joinFacts } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { Actions } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useAnnounce } from '../../ui/Toasts'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { spaceFeed } from '../photos/feed'
import { Timeline } from '../photos/Timeline'
import { ArrangeItems } from './ArrangeItems'
import { DownloadAll } from './DownloadAll'
import { galleryFeed } from './feeds'
import styles from './Galleries.module.css'
import { describeGallery } from './GalleryCard'
import { GalleryDialog } from './GalleryDialog'
import { byId, fieldsQuery, type Gallery, galleryQuery, type Item, saveGallery, touches } from './queries'
import { ShareDialog } from './ShareDialog'

function useGallery() {
  const { galleryId: id = '' } = useParams({ strict: false })
  return { id, query: useQuery(galleryQuery(id)) }
}

const selectionActions = [OnSelection]

export function GalleryPage() {
  const { id, query } = useGallery()
  const { data: gallery, error, refetch } = query
  const fields = useQuery({ ...fieldsQuery, enabled: Boolean(gallery?.rule) }).data
  const arranged = gallery?.arranged
  const feed = useMemo(() => galleryFeed('view/galleries', id, arranged), [id, arranged])
  useDocumentTitle(gallery?.name)
  if (hasStatus(error, 404))
    return (
      <EmptyState icon={Images} title="This Gallery is not here">
        It may have been deleted, or no longer be shared with you.
      </EmptyState>
    )
  if (!gallery) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const { name, description, rule, role, smart } = gallery
  const howToFill = smart
    ? 'Items appear as soon as they match its rule.'
    : 'Choose Add photos, or select some in your timeline and choose Add to Gallery.'
  return (
    <>
      <div className={styles.head}>
        <div className={styles.words}>
          <h2 dir="auto">{name}</h2>
          {description && <p dir="auto">{description}</p>}
          <small>{joinFacts(describeGallery(gallery), rule && fields && describeRule(rule, fields))}</small>
        </div>
        <Actions>
          {!smart && role !== 'view' && (
            <Link to="/view/galleries/$galleryId/add" params={{ galleryId: id }} className={buttonClass()}>
              <ImagePlus />
              Add photos
            </Link>
          )}
          {gallery.count > 0 && <DownloadAll door="view/galleries" id={id} />}
          {role === 'owner' && <OwnerActions gallery={gallery} />}
        </Actions>
      </div>
      <Timeline
        key={id}
        feed={feed}
        actions={selectionActions}
        empty={
          <EmptyState icon={Images} title="Nothing here yet">
            {role !== 'view' && howToFill}
          </EmptyState>
        }
      />
    </>
  )
}

function OwnerActions({ gallery }: { gallery: Gallery }) {
  const navigate = useNavigate()
  const [task, setTask] = useState<'share' | 'edit' | 'arrange' | 'delete'>()
  const close = () => setTask(undefined)
  async function remove() {
    await unwrap(api.DELETE('/api/v1/view/galleries/{id}', byId(gallery.id)))
    await navigate({ to: '/view/galleries', replace: true })
  }
  return (
    <>
      <Button icon={Share2} onPress={() => setTask('share')}>
        Share
      </Button>
      <Menu trigger={<IconButton icon={Ellipsis} variant="secondary" label="More for this Gallery" />}>
        <MenuItem icon={Pencil} onAction={() => setTask('edit')}>
          {gallery.smart ? 'Edit name and rule' : 'Edit name'}
        </MenuItem>
        {!gallery.smart && (gallery.count > 1 || gallery.arranged) && (
          <MenuItem icon={ArrowUpDown} onAction={() => setTask('arrange')}>
            Arrange
          </MenuItem>
        )}
        <MenuItem icon={Trash2} onAction={() => setTask('delete')}>
          Delete Gallery
        </MenuItem>
      </Menu>
      {task === 'arrange' && <ArrangeItems gallery={gallery} onClose={close} />}
      {task === 'share' && <ShareDialog gallery={gallery} onClose={close} />}
      {task === 'edit' && <GalleryDialog gallery={gallery} onSaved={close} onClose={close} />}
      {task === 'delete' && (
        <Confirm
          title={`Delete ${gallery.name}?`}
          action="Delete Gallery"
          send={remove}
          touches={touches}
          onClose={close}
        >
          <Remark>
            The Gallery goes for good, with its shares and links. Its photos and videos stay where they are.
          </Remark>
        </Confirm>
      )}
    </>
  )
}

function OnSelection({ items, onDone }: { items: Item[]; onDone: () => void }) {
  const { id, query } = useGallery()
  const announce = useAnnounce()
  const change = useChange((to: Schemas['GalleryChange']) => saveGallery(id, to), { touches })
  const send = (to: Schemas['GalleryChange'], news: string) =>
    change.submit(to, () => {
      announce(news)
      onDone()
    })
  const owns = query.data?.role === 'owner'
  const ids = items.map((item) => item.id)
  return (
    <>
      {owns && ids.length === 1 && (
        <IconButton
          icon={BookImage}
          label="Make cover"
          onPress={() => send({ cover_id: ids[0] }, 'That is now the cover.')}
        />
      )}
      {!query.data?.smart && (owns || items.every((item) => 'own' in item && item.own)) && (
        <IconButton
          icon={ImageMinus}
          label="Take out of Gallery"
          onPress={() => send({ remove: ids }, `Took ${formatCount(ids.length, 'item')} out of the Gallery.`)}
        />
      )}
    </>
  )
}

const ownPhotos = spaceFeed({ space: 'mine', state: ['timeline', 'folders'] }, false)
const whileAdding = [AddSelection]

/** One's own photos, to pick from. */
export function AddPhotosPage() {
  const { id, query } = useGallery()
  useDocumentTitle('Add photos')
  if (!query.data)
    return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />
  return (
    <>
      <div className={styles.head}>
        <div className={styles.words}>
          <h2 dir="auto">Add to {query.data.name}</h2>
          <small>Tick the ones that you want.</small>
        </div>
        <Link
          to="/view/galleries/$galleryId"
          params={{ galleryId: id }}
          activeOptions={{ exact: true }}
          className={buttonClass()}
        >
          Cancel
        </Link>
      </div>
      <Timeline
        feed={ownPhotos}
        actions={whileAdding}
        empty={<EmptyState icon={Images} title="You have no photos of your own yet" />}
      />
    </>
  )
}

function AddSelection({ items }: { items: Item[] }) {
  const { id } = useGallery()
  const navigate = useNavigate()
  const change = useChange(() => saveGallery(id, { add: items.map((item) => item.id) }), { touches })
  const back = () => navigate({ to: '/view/galleries/$galleryId', params: { galleryId: id }, replace: true })
  return (
    <Button
      variant="primary"
      size="small"
      icon={ImagePlus}
      isPending={change.isPending}
      onPress={() => change.submit(undefined, back)}
    >
      Add
    </Button>
  )
}
