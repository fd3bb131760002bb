import { useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { ArrowUpDown, Images, Plus } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Section } from '../../ui/Page'
import { Actions, Note } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Arrange } from './Arrange'
import { Cover, GalleryCards } from './GalleryCard'
import { GalleryDialog } from './GalleryDialog'
import { LinkList } from './Links'
import { galleriesQuery, linksQuery } from './queries'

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
      {data.length > 0 ? (
        <Section title="Your Galleries" aside={actions}>
          {own.length > 0 ? <GalleryCards galleries={own} /> : <Note>You have made none yet.</Note>}
        </Section>
      ) : (
        <EmptyState icon={Images} title="Make your first Gallery" action={actions}>
          Gather a holiday or a birthday by hand, or let a rule do it. It is yours alone until you share it.
        </EmptyState>
      )}
      {others.length > 0 && (
        <Section title="Shared with you">
          <GalleryCards galleries={others} />
        </Section>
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
      {task === 'arrange' && (
        <Dialog title="Arrange Galleries" wide onClose={close}>
          <Arrange
            label="Galleries"
            named
            tiles={own.map((gallery) => ({ ...gallery, face: <Cover gallery={gallery} /> }))}
            save={(gallery_ids) => unwrap(api.PUT('/api/v1/view/gallery-order', { body: { gallery_ids } }))}
            onClose={close}
          />
        </Dialog>
      )}
    </>
  )
}
