import { useQuery } from '@tanstack/react-query'
import { Bookmark, Trash2 } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages } from '../../api/queries'
import type { ReaderBookmark } from '../../api/types'
import { useChange } from '../../api/useChange'
import { IconButton } from '../../ui/Button'
import { Entries, Entry, Remark } from '../../ui/Entries'
import { FormError } from '../../ui/Field'
import { formatAgo } from '../../ui/format'

type NewBookmark = Omit<ReaderBookmark, 'id' | 'created_at'>
type Bookmarks = ReturnType<typeof useReaderBookmarks>

export function useReaderBookmarks(workId: string) {
  const path = { id: workId }
  const touches = keys.readerBookmarks(workId)
  const { data = [], error } = useQuery({
    queryKey: touches,
    queryFn: ({ signal }) =>
      allPages((query) =>
        unwrap(api.GET('/api/v1/works/{id}/reader-bookmarks', { params: { path, query }, signal })),
      ),
  })
  const add = useChange(
    (body: NewBookmark) =>
      unwrap(api.POST('/api/v1/works/{id}/reader-bookmarks', { params: { path }, body })),
    { touches },
  )
  const remove = useChange(
    (id: string) => unwrap(api.DELETE('/api/v1/reader-bookmarks/{id}', { params: { path: { id } } })),
    { touches },
  )
  return {
    all: data,
    error,
    add: add.mutate,
    remove: remove.mutate,
    isBusy: add.isPending || remove.isPending,
  }
}

interface ToggleProps {
  bookmarks: Bookmarks
  isOnScreen: (bookmark: ReaderBookmark) => boolean
  /** A bookmark for what is on screen. */
  here: () => NewBookmark
}

export function BookmarkToggle({ bookmarks, isOnScreen, here }: ToggleProps) {
  const found = bookmarks.all.find(isOnScreen)
  return (
    <IconButton
      icon={Bookmark}
      filled={Boolean(found)}
      label="Bookmark this page"
      aria-pressed={Boolean(found)}
      isPending={bookmarks.isBusy}
      onPress={() => (found ? bookmarks.remove(found.id) : bookmarks.add(here()))}
    />
  )
}

export function BookmarkList({
  bookmarks,
  onGo,
}: {
  bookmarks: Bookmarks
  onGo: (bookmark: ReaderBookmark) => void
}) {
  if (bookmarks.error) return <FormError error={bookmarks.error} />
  if (bookmarks.all.length === 0) return <Remark>No bookmarks yet. The ribbon above a page marks it.</Remark>
  return (
    <Entries label="Bookmarks">
      {bookmarks.all.map((bookmark) => (
        <Entry
          key={bookmark.id}
          lead={`${Math.floor(bookmark.percent)}%`}
          details={[`Marked ${formatAgo(bookmark.created_at)}`]}
          onPress={() => onGo(bookmark)}
          actions={
            <IconButton
              icon={Trash2}
              size="small"
              label={`Remove the bookmark at ${bookmark.label}`}
              onPress={() => bookmarks.remove(bookmark.id)}
            />
          }
        >
          {bookmark.label}
        </Entry>
      ))}
    </Entries>
  )
}
