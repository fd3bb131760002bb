import { useQuery } from '@tanstack/react-query'
import { useNavigate, useParams } from '@tanstack/react-router'
import { BookImage, ImageMinus, Images, Pencil, Share2, Trash2 } from 'lucide-react'
import { useMemo, useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { describeRule } from '../../rules/words'
import { Button, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Remark } from '../../ui/Entries'
import { formatCount, joinFacts } from '../../ui/format'
import { Actions } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useAnnounce } from '../../ui/Toasts'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Timeline } from '../photos/Timeline'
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
  const feed = useMemo(() => galleryFeed('view/galleries', id), [id])
  useDocumentTitle(gallery?.name)
  if (!gallery) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const { name, description, rule, role, smart } = gallery
  const howToFill = smart
    ? 'Items appear as soon as they match its rule.'
    : 'Select some of your photos, and choose Add to Gallery.'
  return (
    <>
      <div className={styles.head}>
        <div className={styles.words}>
          <h2 dir="auto">{name}</h2>
          {description && <p dir="auto">{description}</p>}
          <small>
            {joinFacts(
              describeGallery(gallery),
              role === 'contribute' && 'You can add your own',
              rule && fields && describeRule(rule, fields),
            )}
          </small>
        </div>
        {role === 'owner' && <OwnerActions gallery={gallery} />}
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
  const [task, setTask] = useState<'share' | 'edit' | 'delete'>()
  const close = () => setTask(undefined)
  async function remove() {
    await unwrap(api.DELETE('/api/v1/view/galleries/{id}', byId(gallery.id)))
    await navigate({ to: '/view/galleries', replace: true })
  }
  return (
    <Actions>
      <Button icon={Share2} onPress={() => setTask('share')}>
        Share
      </Button>
      <Button icon={Pencil} onPress={() => setTask('edit')}>
        Edit
      </Button>
      <IconButton
        icon={Trash2}
        variant="secondary"
        label="Delete Gallery"
        onPress={() => setTask('delete')}
      />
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
    </Actions>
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
