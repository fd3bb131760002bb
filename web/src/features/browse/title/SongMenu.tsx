import { useNavigate } from '@tanstack/react-router'
import { Ellipsis, Heart, ListEnd, ListMusic, ListStart, MicVocal, Pencil } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useState } from 'react'
import type { Work } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import { useSession } from '../../../api/useSession'
import { findText } from '../../../playback/textTracks'
import { IconButton } from '../../../ui/Button'
import { Menu, MenuItem, MenuSection } from '../../../ui/Menu'
import { useAnnounce } from '../../../ui/Toasts'
import { useLookupsOff } from '../../identify/useLookupsOff'
import { useListen } from '../../listen'
import { stars, starsName, useMarks } from '../../personal/Marks'
import { usePluginActions } from '../../plugindisplay/OnTitle'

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

export function EditItem({ work }: { work: Work }) {
  const navigate = useNavigate()
  return (
    <MenuItem
      icon={Pencil}
      onAction={() => navigate({ to: '/titles/$workId/edit', params: { workId: work.id } })}
    >
      Edit
    </MenuItem>
  )
}

function FindLyricsItem({ onAction }: { onAction: () => void }) {
  const isOff = useLookupsOff()
  return (
    <MenuItem icon={MicVocal} isDisabled={isOff} onAction={onAction}>
      {isOff ? 'Find lyrics: lookups are off' : 'Find lyrics'}
    </MenuItem>
  )
}

/** What can be done with one song of a list. `children` are the list's own items. */
export function SongMenu({ track, children }: { track: Work; children?: ReactNode }) {
  const { liked, rating, mark } = useMarks(track)
  const [filing, setFiling] = useState(false)
  const [isOpen, setOpen] = useState(false)
  const plugins = usePluginActions(track, isOpen)
  const { mayCurate } = useSession()
  const announce = useAnnounce()
  const findLyrics = useChange(async () => {
    announce('Looking for lyrics…')
    await findText(track.id)
    announce(`Found lyrics for ${track.title}.`)
  })
  return (
    <>
      <Menu
        onOpenChange={setOpen}
        trigger={<IconButton icon={Ellipsis} size="small" label={`Actions for ${track.title}`} />}
      >
        <MenuSection aria-label="Song">
          <QueueItems tracks={[track]} />
          {!track.in_vault && (
            <MenuItem icon={ListMusic} onAction={() => setFiling(true)}>
              Add to a playlist…
            </MenuItem>
          )}
          <MenuItem icon={Heart} onAction={() => mark({ liked: !liked })}>
            {liked ? 'Unlike' : 'Like'}
          </MenuItem>
        </MenuSection>
        {mayCurate && !track.in_vault && (
          <MenuSection aria-label="For curators">
            <EditItem work={track} />
            <FindLyricsItem onAction={() => findLyrics.mutate()} />
          </MenuSection>
        )}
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
        {plugins.items}
      </Menu>
      {plugins.outcome}
      <Suspense>{filing && <AddToPlaylist workId={track.id} onClose={() => setFiling(false)} />}</Suspense>
    </>
  )
}
