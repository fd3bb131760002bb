import { useQuery } from '@tanstack/react-query'
import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Form } from '../../ui/Form'
import { formatBytes, formatCount } from '../../ui/format'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { type Item, mostAtOnce, type Space, touches } from '../family/queries'
import { Reasons } from '../family/Reasons'
import { useMayChange } from '../family/useOverview'

interface Props {
  space?: Space
  /** All of the Trash, when absent. */
  items?: Item[]
  onDone?: () => void
}

export function EmptyTrash({ space = 'mine', items, onDone }: Props) {
  const [isOpen, setIsOpen] = useState(false)
  const mayChange = useMayChange(space)
  if (!mayChange || items?.some(({ state }) => state !== 'trashed')) return null
  return (
    <>
      {items ? (
        <IconButton icon={Trash2} label="Delete for good…" onPress={() => setIsOpen(true)} />
      ) : (
        <Button size="small" icon={Trash2} onPress={() => setIsOpen(true)}>
          Empty Trash…
        </Button>
      )}
      {isOpen && <EmptyDialog space={space} items={items} onDone={onDone} onClose={() => setIsOpen(false)} />}
    </>
  )
}

function EmptyDialog({ space = 'mine', items, onDone, onClose }: Props & { onClose: () => void }) {
  const [body] = useState({ space, item_ids: items?.slice(0, mostAtOnce).map(({ id }) => id) })
  const { data, error, refetch } = useQuery({
    queryKey: ['trash-preview', body],
    queryFn: () => unwrap(api.POST('/api/v1/view/trash-previews', { body })),
    gcTime: 0,
  })
  const empty = useChange(() => unwrap(api.POST('/api/v1/view/trash-emptyings', { body })), {
    touches,
    inForm: true,
  })
  function finish() {
    onClose()
    onDone?.()
  }
  function content() {
    if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
    if (empty.data?.skipped.length || data.item_count === 0) {
      return (
        <Form action="Done" onSubmit={finish}>
          <p>
            {empty.data
              ? `${formatCount(empty.data.item_count, 'item')} deleted.`
              : 'There is nothing to delete.'}
          </p>
          <Reasons label="Still in the Trash" reasons={(empty.data ?? data).skipped} />
        </Form>
      )
    }
    return (
      <Form
        action="Delete for good"
        danger
        change={empty}
        onCancel={onClose}
        onSubmit={() => empty.submit(undefined, ({ skipped }) => skipped.length === 0 && finish())}
      >
        <p>
          {formatCount(data.item_count, 'item')} will go, with all captions and tags. This cannot be undone.
        </p>
        {data.file_count > 0 && (
          <p>
            {formatCount(data.file_count, 'file')} ({formatBytes(data.size_bytes)}) will be deleted from the
            disk.
          </p>
        )}
        {data.linked_file_count > 0 && (
          <p>
            {formatCount(data.linked_file_count, 'file')} in linked folders will stay on the disk, and no
            longer be shown.
          </p>
        )}
        {items && items.length > mostAtOnce && (
          <p>That is as many as can go at once. The rest stay in the Trash.</p>
        )}
        <Reasons label="Staying in the Trash" reasons={data.skipped} />
      </Form>
    )
  }
  return (
    <Dialog title={items ? 'Delete for good?' : 'Empty the Trash?'} role="alertdialog" onClose={onClose}>
      {content()}
    </Dialog>
  )
}
