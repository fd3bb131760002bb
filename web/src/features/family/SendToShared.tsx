import { useQuery } from '@tanstack/react-query'
import { HeartHandshake } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatBytes, formatCount } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useAnnounce } from '../../ui/Toasts'
import { type Item, keyOf, touches } from './queries'
import { Reasons } from './Reasons'
import { useOverview } from './useOverview'

interface Props {
  items: Item[]
  onDone: () => void
}

export function SendToShared({ items, onDone }: Props) {
  const [isOpen, setIsOpen] = useState(false)
  const maySend = useOverview()?.policy.send_to_shared_library
  if (!maySend || items.some(({ shared, state }) => shared || state === 'trashed')) return null
  return (
    <>
      <IconButton icon={HeartHandshake} label="Send to Shared Library" onPress={() => setIsOpen(true)} />
      {isOpen && <SendDialog items={items} onDone={onDone} onClose={() => setIsOpen(false)} />}
    </>
  )
}

function SendDialog({ items, onDone, onClose }: Props & { onClose: () => void }) {
  const item_ids = items.map(({ id }) => id)
  // randomUUID is missing on a plain HTTP address.
  const [idempotency_key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join('-'))
  const announce = useAnnounce()
  const { data, error, refetch } = useQuery({
    queryKey: ['contribution-preview', ...keyOf(idempotency_key)],
    queryFn: () => unwrap(api.POST('/api/v1/view/contribution-previews', { body: { item_ids } })),
    gcTime: 0,
  })
  const send = useChange(
    (note: string) =>
      unwrap(api.POST('/api/v1/view/contributions', { body: { item_ids, note, idempotency_key } })),
    { touches, inForm: true },
  )
  function sent() {
    announce('Sent. It waits for an administrator of your household.')
    onClose()
    onDone()
  }
  return (
    <Dialog title="Send to the Shared Library" onClose={onClose}>
      {!data && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
      {data && (
        <Form
          action="Send"
          change={send}
          onCancel={onClose}
          onSubmit={(value) => send.submit(value('note'), sent)}
        >
          {data.moving_count > 0 && (
            <p>
              {formatCount(data.moving_count, 'item')} will move there once accepted, leaving your own photos
              and your Galleries.
            </p>
          )}
          {data.copied_count > 0 && (
            <p>
              {formatCount(data.copied_count, 'item')} from linked folders will be copied. The linked files
              stay where they are.
            </p>
          )}
          <Reasons label="Not sent" reasons={data.left_out} />
          <Note>
            {formatBytes(data.size_bytes)} in all, with captions, tags, people, dates and places. An
            administrator sees these and nothing else of yours, and you can take them back until then.
          </Note>
          <Field label="Note" name="note" rows={2} maxLength={1000} />
        </Form>
      )}
    </Dialog>
  )
}
