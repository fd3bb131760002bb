import { useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { ArrowDown, ArrowUp, ArrowUpDown, Images, Plus } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Form } from '../../ui/Form'
import { Section } from '../../ui/Page'
import { Actions } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import styles from './Galleries.module.css'
import { GalleryCards } from './GalleryCard'
import { GalleryDialog } from './GalleryDialog'
import { LinkList } from './Links'
import { type Gallery, galleriesQuery, linksQuery, touches } from './queries'

export function GalleriesPage() {
  useDocumentTitle('Galleries')
  const { data, error, refetch } = useQuery(galleriesQuery)
  const links = useQuery(linksQuery).data ?? []
  const navigate = useNavigate()
  const [task, setTask] = useState<'new' | 'arrange'>()
  const close = () => setTask(undefined)
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const own = data.filter(({ role }) => role === 'owner')
  const others = data.filter(({ role }) => role !== 'owner')
  const actions = (
    <Actions>
      {own.length > 1 && (
        <Button variant="ghost" icon={ArrowUpDown} onPress={() => setTask('arrange')}>
          Arrange
        </Button>
      )}
      <Button icon={Plus} onPress={() => setTask('new')}>
        New Gallery
      </Button>
    </Actions>
  )
  return (
    <>
      {others.length > 0 && (
        <Section title="Shared with you">
          <GalleryCards galleries={others} />
        </Section>
      )}
      {own.length > 0 ? (
        <Section title="Your Galleries" aside={actions}>
          <GalleryCards galleries={own} />
        </Section>
      ) : (
        <EmptyState icon={Images} title="Make your first Gallery" action={actions}>
          Gather a holiday or a birthday by hand, or let a rule do it. It is yours alone until you share it.
        </EmptyState>
      )}
      {links.length > 0 && (
        <Section title="Your public links">
          <LinkList links={links} />
        </Section>
      )}
      {task === 'new' && (
        <GalleryDialog
          onSaved={({ id }) => navigate({ to: '/view/galleries/$galleryId', params: { galleryId: id } })}
          onClose={close}
        />
      )}
      {task === 'arrange' && <Arrange galleries={own} onClose={close} />}
    </>
  )
}

function Arrange({ galleries, onClose }: { galleries: Gallery[]; onClose: () => void }) {
  const [order, setOrder] = useState(galleries)
  const change = useChange(
    () => unwrap(api.PUT('/api/v1/view/gallery-order', { body: { gallery_ids: order.map(({ id }) => id) } })),
    { touches, inForm: true },
  )
  function move(gallery: Gallery, to: number) {
    const rest = order.filter((other) => other !== gallery)
    setOrder([...rest.slice(0, to), gallery, ...rest.slice(to)])
  }
  return (
    <Dialog title="Arrange Galleries" onClose={onClose}>
      <Form
        action="Save"
        change={change}
        onCancel={onClose}
        onSubmit={() => change.submit(undefined, onClose)}
      >
        <ul className={styles.rows}>
          {order.map((gallery, place) => (
            <li key={gallery.id}>
              <span>{gallery.name}</span>
              <IconButton
                icon={ArrowUp}
                label={`Move ${gallery.name} up`}
                isDisabled={place === 0}
                onPress={() => move(gallery, place - 1)}
              />
              <IconButton
                icon={ArrowDown}
                label={`Move ${gallery.name} down`}
                isDisabled={place === order.length - 1}
                onPress={() => move(gallery, place + 1)}
              />
            </li>
          ))}
        </ul>
      </Form>
    </Dialog>
  )
}
