import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { Dialog } from '../../../ui/Dialog'
import { formatCount } from '../../../ui/format'
import { Loading } from '../../../ui/Spinner'
import { ErrorState } from '../../../ui/States'
import { detailQuery, type Item, type PhotoFeed } from '../feed'
import { CaptionForm } from './CaptionForm'
import { DateForm } from './DateForm'
import { NamesForm } from './NamesForm'
import { useItemChange } from './useItemChange'

export const editNames = { tags: 'Tags', people: 'People', caption: 'Caption', date: 'Date and time' }
export type Edit = keyof typeof editNames

interface Props {
  edit: Edit
  feed: PhotoFeed
  items: Item[]
  onSaved: () => void
  onClose: () => void
}

export function EditDialog({ edit, feed, onSaved, onClose, ...props }: Props) {
  // The viewer may move on behind it.
  const [items] = useState(props.items)
  const first = items[0] as Item
  const needsDetail = items.length === 1 && edit !== 'date'
  const detail = useQuery({ ...detailQuery(feed, first), enabled: needsDetail })
  const change = useItemChange(items, true)
  const form = {
    first,
    count: items.length,
    detail: (needsDetail && detail.data) || undefined,
    change,
    onCancel: onClose,
    onSave: (made: Parameters<typeof change.submit>[0]) => change.submit(made, onSaved),
  }
  const title = editNames[edit] + (items.length > 1 ? ` of ${formatCount(items.length, 'item')}` : '')
  return (
    <Dialog title={title} onClose={onClose}>
      {needsDetail && !detail.data ? (
        detail.error ? (
          <ErrorState error={detail.error} onRetry={detail.refetch} />
        ) : (
          <Loading />
        )
      ) : edit === 'date' ? (
        <DateForm {...form} />
      ) : edit === 'caption' ? (
        <CaptionForm {...form} />
      ) : (
        <NamesForm {...form} of={edit} />
      )}
    </Dialog>
  )
}
