import { useQuery } from '@tanstack/react-query'
import { useParams } from '@tanstack/react-router'
import { ArrowDown, ArrowUp, FileQuestion, Pause, Play, X } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages } from '../../api/queries'
import type { PlaylistChange } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Banner, BannerActions, BannerFacts, BannerHeading } from '../../catalog/Banner'
import { Description } from '../../catalog/Description'
import { byline, countOf } from '../../catalog/words'
import { Button } from '../../ui/Button'
import { Remark } from '../../ui/Entries'
import { formatDuration, joinFacts } from '../../ui/format'
import { MenuItem } from '../../ui/Menu'
import { Page, Section } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { PageFallback } from '../browse/PageFallback'
import { ShuffleButton } from '../browse/ShuffleButton'
import { Folded } from '../browse/title/Folded'
import { totalSeconds } from '../browse/title/facts'
import { PlayRow, PlayRows } from '../browse/title/PlayRow'
import { SongMenu } from '../browse/title/SongMenu'
import { useListen } from '../listen'
import styles from './Playlist.module.css'
import { PlaylistCover } from './PlaylistCover'
import { PlaylistMenu } from './PlaylistMenu'
import { changePlaylist } from './queries'

export function PlaylistPage() {
  const { playlistId: id } = useParams({ from: '/signed-in/shell/playlists/$playlistId' })
  const query = useQuery({
    queryKey: keys.playlist(id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/playlists/{id}', { params: { path: { id } }, signal })),
  })
  const items = useQuery({
    queryKey: keys.playlistItems(id),
    queryFn: ({ signal }) =>
      allPages((page) =>
        unwrap(api.GET('/api/v1/playlists/{id}/items', { params: { path: { id }, query: page }, signal })),
      ),
  })
  const { playTracks, toggle, currentId, playing } = useListen()
  const rearrange = useChange((change: PlaylistChange) => changePlaylist(id, change))
  const playlist = query.data
  useDocumentTitle(playlist?.title)
  if (!playlist) return <PageFallback query={query} />

  const tracks = items.data ?? []
  const seconds = totalSeconds(tracks)
  const edits = (work_id: string, place: number) => (
    <>
      <MenuItem
        icon={ArrowUp}
        isDisabled={place === 0 || rearrange.isPending}
        onAction={() => rearrange.mutate({ move: { work_id, place, to: place - 1 } })}
      >
        Move up
      </MenuItem>
      <MenuItem
        icon={ArrowDown}
        isDisabled={place === tracks.length - 1 || rearrange.isPending}
        onAction={() => rearrange.mutate({ move: { work_id, place, to: place + 1 } })}
      >
        Move down
      </MenuItem>
      <MenuItem
        icon={X}
        isDisabled={rearrange.isPending}
        onAction={() => rearrange.mutate({ remove: { work_id, place } })}
      >
        Remove
      </MenuItem>
    </>
  )
  const sounding = playing && tracks.some((track) => track.id === currentId)
  return (
    <>
      <Banner
        artworkId={playlist.artwork_ids[0]}
        picture={
          <div className={styles.cover}>
            <PlaylistCover playlist={playlist} />
          </div>
        }
      >
        <BannerHeading eyebrow="Playlist" title={playlist.title} />
        <BannerFacts>
          {joinFacts(
            countOf(playlist.work_count, 'track'),
            seconds && formatDuration(seconds),
            playlist.unresolved.length > 0 &&
              `${playlist.unresolved.length.toLocaleString('en-GB')} not found`,
          )}
        </BannerFacts>
        {playlist.comment && <Description text={playlist.comment} />}
        <BannerActions>
          <Button
            variant="primary"
            size="large"
            filled
            icon={sounding ? Pause : Play}
            isDisabled={tracks.length === 0}
            onPress={() => (sounding ? toggle() : playTracks(tracks, 0))}
          >
            {sounding ? 'Pause' : 'Play'}
          </Button>
          <ShuffleButton tracks={tracks} />
          {items.isSuccess && <PlaylistMenu playlist={playlist} tracks={tracks} />}
        </BannerActions>
      </Banner>
      <Page>
        <Section title="Songs">
          {items.isPending && <Loading />}
          {items.isLoadingError && <ErrorState error={items.error} onRetry={items.refetch} />}
          {items.data?.length === 0 && (
            <Remark>No songs yet. Add them from the menu of any song or album.</Remark>
          )}
          <Folded items={tracks.map((track, place) => ({ track, place }))} shown={100} noun="songs">
            {(rows) => (
              <PlayRows>
                {rows.map(({ track, place }) => (
                  <PlayRow
                    key={place}
                    number={place + 1}
                    title={track.title}
                    note={byline(track)}
                    artworkId={track.artwork_id}
                    seconds={track.duration_seconds}
                    song={track}
                    action={<SongMenu track={track}>{playlist.own && edits(track.id, place)}</SongMenu>}
                    current={track.id === currentId}
                    playing={playing && track.id === currentId}
                    onPress={() => (track.id === currentId ? toggle() : playTracks(tracks, place))}
                  />
                ))}
              </PlayRows>
            )}
          </Folded>
        </Section>
        <Unresolved entries={playlist.unresolved} own={playlist.own} />
      </Page>
    </>
  )
}

function Unresolved({ entries, own }: { entries: string[]; own: boolean }) {
  if (entries.length === 0) return null
  return (
    <Section title="Not found">
      <p className={styles.explanation}>
        The playlist’s file also names these, which match no song in your library.
        {!own && ' Each takes its place as soon as a scan finds it.'}
      </p>
      <Folded items={[...new Set(entries)]} shown={10} noun="entries">
        {(shown) => (
          <ul className={styles.unresolved}>
            {shown.map((entry) => (
              <li key={entry}>
                <FileQuestion size={18} />
                {entry}
              </li>
            ))}
          </ul>
        )}
      </Folded>
    </Section>
  )
}
