import type { UseQueryResult } from '@tanstack/react-query'
import { useSearch } from '@tanstack/react-router'
import { Fragment } from 'react'
import type { Work } from '../../../api/types'
import { Section } from '../../../ui/Page'
import { Loading } from '../../../ui/Spinner'
import { ErrorState } from '../../../ui/States'
import { useListen } from '../../listen'
import { PlayRow, PlayRows } from './PlayRow'
import { SongMenu } from './SongMenu'
import { splitUnnumbered } from './unnumbered'

export function Tracks({ album, query }: { album: Work; query: UseQueryResult<Work[]> }) {
  const { track: soughtId } = useSearch({ strict: false })
  const { playTracks, toggle, currentId, playing } = useListen()
  if (!query.data)
    return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />

  const { ordered, unnumbered } = splitUnnumbered(query.data)
  const tracks = [...ordered, ...unnumbered]
  const discs = [...new Set(ordered.map(discOf))]
  const albumArtists = album.creators.join(', ')
  const row = (track: Work) => {
    const artists = track.creators.join(', ')
    const current = track.id === currentId
    return (
      <PlayRow
        key={track.id}
        ref={track.id === soughtId ? reveal : undefined}
        number={track.position}
        title={track.title}
        note={artists === albumArtists ? undefined : artists}
        seconds={track.duration_seconds}
        current={current}
        playing={current && playing}
        song={track}
        action={<SongMenu track={track} />}
        sought={track.id === soughtId}
        onPress={() => (current ? toggle() : playTracks(tracks, tracks.indexOf(track)))}
      />
    )
  }

  return (
    <Section title="Songs">
      {discs.map((disc) => (
        <Fragment key={disc}>
          {discs.length > 1 && <h3>Disc {disc}</h3>}
          <PlayRows>{ordered.filter((track) => discOf(track) === disc).map(row)}</PlayRows>
        </Fragment>
      ))}
      {unnumbered.length > 0 && (
        <>
          <h3>Unnumbered</h3>
          <PlayRows>{unnumbered.map(row)}</PlayRows>
        </>
      )}
    </Section>
  )
}

function discOf(track: Work): number {
  return track.disc ?? 1
}

/** Waits a frame, because the router scrolls a new page to its top after it has rendered. */
function reveal(row: HTMLButtonElement | null) {
  const frame = requestAnimationFrame(() => row?.focus())
  return () => cancelAnimationFrame(frame)
}
