import { Ellipsis, Heart, ListEnd, ListMusic, ListStart } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useState } from 'react'
import type { Work } from '../../../api/types'
import { IconButton } from '../../../ui/Button'
import { Menu, MenuItem, MenuSection } from '../../../ui/Menu'
import { useAnnounce } from '../../../ui/Toasts'
import { useListen } from '../../listen'
import { stars, starsName, useMarks } from '../../personal/Marks'

export const AddToPlaylist = lazy(async () => ({
  default: (await import('../../playlists/dialogs')).AddToPlaylist,
}))

export function QueueItems({ tracks }: { tracks: Work[] }) {
  const { enqueue, currentId } = useListen()
  const announce = useAnnounce()
  const add = (where: 'next' | 'last', news: string) => () => {
    enqueue(tracks, where)
    if (currentId) announce(news)
  }
  return (
    <>
      <MenuItem icon={ListStart} onAction={add('next', 'Playing next.')}>
        Play next
      </MenuItem>
      <MenuItem icon={ListEnd} onAction={add('last', 'Added to the queue.')}>
        Add to the queue
      </MenuItem>
    </>
  )
}

/** What can be done with one song of a list. `children` are the list's own items. */
export function SongMenu({ track, children }: { track: Work; children?: ReactNode }) {
  const { liked, rating, mark } = useMarks(track)
  const [filing, setFiling] = useState(false)
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} size="small" label={`Actions for ${track.title}`} />}>
        <MenuSection aria-label="Song">
          <QueueItems tracks={[track]} />
          <MenuItem icon={ListMusic} onAction={() => setFiling(true)}>
            Add to a playlist…
          </MenuItem>
          <MenuItem icon={Heart} onAction={() => mark({ liked: !liked })}>
            {liked ? 'Unlike' : 'Like'}
          </MenuItem>
        </MenuSection>
        {children && <MenuSection title="This playlist">{children}</MenuSection>}
        <MenuSection title="Your rating" selectionMode="single" selectedKeys={[rating]}>
          {stars.toReversed().map((count) => (
            <MenuItem
              key={count}
              id={count}
              aria-label={starsName(count)}
              onAction={() => mark({ rating: count === rating ? 0 : count })}
            >
              {'★'.repeat(count)}
            </MenuItem>
          ))}
        </MenuSection>
      </Menu>
      <Suspense>{filing && <AddToPlaylist workId={track.id} onClose={() => setFiling(false)} />}</Suspense>
    </>
  )
}
