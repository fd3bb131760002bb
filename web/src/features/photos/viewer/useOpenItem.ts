import { useLocation, useNavigate, useRouter } from '@tanstack/react-router'
import { type RawSearch, text } from '../../../address'
import { groupOf, type Item, type PhotoFeed } from '../feed'

declare module '@tanstack/react-router' {
  interface HistoryState {
    /** The entry before this one is the same page, with no photo open. */
    openedOverPage?: boolean
  }
}

export type Opening = ReturnType<typeof useOpenItem>

/**
 * The address names the open item's month too, so that any feed can find it and its neighbours.
 * However many are looked at, the viewer is one entry in the history, so Back closes it.
 */
export function useOpenItem(feed: PhotoFeed) {
  const navigate = useNavigate()
  const router = useRouter()
  const address = useLocation({ select: ({ search }) => text((search as RawSearch).photo) })
  const overPage = useLocation({ select: ({ state }) => state.openedOverPage })
  const go = (photo?: string) =>
    void navigate({
      to: '.',
      search: (old: RawSearch) => ({ ...old, photo }),
      state: { openedOverPage: Boolean(photo) && (!address || overPage) },
      hash: true,
      replace: Boolean(address),
      resetScroll: false,
    })
  return {
    address,
    open: (item: Item) => go(`${groupOf(feed, item)}.${item.id}`),
    close: () => (overPage ? router.history.back() : go()),
  }
}
