import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { allPages } from '../../api/queries'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Arrange } from './Arrange'
import { picturesOf } from './feeds'
import { type Gallery, saveGallery, touches } from './queries'

/** More would be slow to drag among. The rest keep their order, after these. */
const mostArranged = 500
/** As many as one request may put in order. */
const mostOrdered = 20_000

export function ArrangeItems({
  gallery: { id, name, arranged },
  onClose,
}: {
  gallery: Gallery
  onClose: () => void
}) {
  const { data, error, refetch } = useQuery({
    queryKey: ['gallery-to-arrange', id],
    queryFn: ({ signal }) =>
      allPages((query) =>
        unwrap(api.GET('/api/v1/view/galleries/{id}/items', { params: { path: { id }, query }, signal })),
      ),
    // A story is told from its beginning, and the timeline runs the other way.
    select: (items) => (arranged ? items : [...items].reverse()),
    gcTime: 0,
  })
  const byDate = useChange(() => saveGallery(id, { arranged: false }), { touches })
  const { pictureUrl } = picturesOf(id)
  return (
    <Dialog title={`Arrange ${name}`} wide onClose={onClose}>
      {!data && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
      {data && (
        <Arrange
          label={data.length > mostArranged ? `The first ${mostArranged} items` : 'Items'}
          tiles={data.slice(0, mostArranged).map((item) => ({
            id: item.id,
            name: item.file_name,
            face: item.problem ? (
              item.file_name
            ) : (
              <img alt="" loading="lazy" draggable={false} src={pictureUrl(item, 'small')} />
            ),
          }))}
          save={(ids) =>
            saveGallery(id, {
              arranged: true,
              order: [...ids, ...data.slice(mostArranged, mostOrdered).map((item) => item.id)],
            })
          }
          extra={
            arranged && (
              <Button
                variant="ghost"
                isPending={byDate.isPending}
                onPress={() => byDate.submit(undefined, onClose)}
              >
                Show by date
              </Button>
            )
          }
          onClose={onClose}
        />
      )}
    </Dialog>
  )
}
