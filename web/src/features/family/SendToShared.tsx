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
import { decide, type Item, keyOf, mostAtOnce, touches } from './queries'
import { Reasons } from './Reasons'
import { useMayChange, useOverview } from './useOverview'

/** The source that holds what was sent with no folder. */
const byDay = 'Contributions'

interface Props {
  items: Item[]
  onDone: () => void
}

export function SendToShared({ items, onDone }: Props) {
  const [isOpen, setIsOpen] = useState(false)
  const maySend = useOverview()?.policy.send_to_shared_library
  if (!maySend || items.some(({ shared, state }) => shared || state === 'trashed' || state === 'hidden'))
    return null
  return (
    <>
      <IconButton icon={HeartHandshake} label="Send to Shared Library" onPress={() => setIsOpen(true)} />
      {isOpen && <SendDialog items={items} onDone={onDone} onClose={() => setIsOpen(false)} />}
    </>
  )
}

function SendDialog({ items, onDone, onClose }: Props & { onClose: () => void }) {
  const item_ids = items.slice(0, mostAtOnce).map(({ id }) => id)
  const reviews = useMayChange('shared')
  // randomUUID is missing on a plain HTTP address.
  const [idempotency_key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join('-'))
  const announce = useAnnounce()
  const { data, error, refetch } = useQuery({
    queryKey: ['contribution-preview', ...keyOf(idempotency_key)],
    queryFn: () => unwrap(api.POST('/api/v1/view/contribution-previews', { body: { item_ids } })),
    gcTime: 0,
  })
  const folders = useQuery({
    queryKey: keyOf('shared-folders'),
    queryFn: async ({ signal }) => {
      const { items } = await unwrap(
        api.GET('/api/v1/view/sources', { params: { query: { space: 'shared' } }, signal }),
      )
      return items.map(({ name }) => name).filter((name) => name !== byDay)
    },
    enabled: useOverview()?.policy.open_shared_library === true,
  }).data
  const send = useChange(
    async (words: { note: string; folder: string }) => {
      const made = await unwrap(
        api.POST('/api/v1/view/contributions', { body: { ...words, item_ids, idempotency_key } }),
      )
      if (made.reviewable) await decide(made, true)
    },
    { touches, inForm: true },
  )
  function sent() {
    announce(
      reviews
        ? 'On the way to the Shared Library.'
        : 'Sent. It waits for an administrator of your household.',
    )
    onClose()
    onDone()
  }
  return (
    <Dialog title="Send to the Shared Library" onClose={onClose}>
      {!data && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
      {data && data.moving_count + data.copied_count === 0 && (
        <Form action="Done" onSubmit={onClose}>
          <Reasons label="Cannot be sent" reasons={data.left_out} />
        </Form>
      )}
      {data && data.moving_count + data.copied_count > 0 && (
        <Form
          action="Send"
          change={send}
          onCancel={onClose}
          onSubmit={(value) => send.submit({ note: value('note'), folder: value('folder') }, sent)}
        >
          {data.moving_count > 0 && (
            <p>
              {formatCount(data.moving_count, 'item')} will move there{!reviews && ' once accepted'}, leaving
              your own photos and your Galleries.
            </p>
          )}
          {data.copied_count > 0 && (
            <p>
              {formatCount(data.copied_count, 'item')} from linked folders will be copied. The linked files
              stay where they are.
            </p>
          )}
          <Reasons label="Not sent" reasons={data.left_out} />
          {items.length > mostAtOnce && (
            <Note warning>
              Only the first {formatCount(mostAtOnce, 'item')} go. Send the rest afterwards.
            </Note>
          )}
          <Note>
            {formatBytes(data.size_bytes)} in all, with captions, tags, people, dates and places.{' '}
            {reviews
              ? 'You look after the Shared Library, so they need no review.'
              : 'An administrator sees these and nothing else of yours, and you can take them back until they decide.'}
          </Note>
          <Field
            label="Folder (optional)"
            name="folder"
            maxLength={60}
            suggestions={folders}
            hint="Without one, each is filed under its day."
          />
          <Field label="Note (optional)" name="note" rows={2} maxLength={1000} />
        </Form>
      )}
    </Dialog>
  )
}
