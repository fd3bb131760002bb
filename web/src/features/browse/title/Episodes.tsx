import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useNavigate, useSearch } from '@tanstack/react-router'
import { allWorksQuery } from '../../../api/queries'
import type { Work, WorkDetail } from '../../../api/types'
import { StartCard, titleLink } from '../../../catalog/Cards'
import { describeProgress } from '../../../catalog/words'
import { Chips } from '../../../ui/Chips'
import { formatDuration, joinFacts } from '../../../ui/format'
import { Section } from '../../../ui/Page'
import { Loading } from '../../../ui/Spinner'
import { ErrorState } from '../../../ui/States'
import styles from './Sections.module.css'
import { splitUnnumbered } from './unnumbered'

/** The episodes of a season; for a show, of the season that you choose or have reached. */
export function Episodes({ work, query }: { work: WorkDetail; query: UseQueryResult<Work[]> }) {
  const search = useSearch({ strict: false })
  const navigate = useNavigate()
  const seasons = query.data?.filter(({ type }) => type === 'season') ?? []
  const season =
    seasons.find(({ id }) => id === search.season) ??
    seasons.find(({ id }) => id === work.resume?.parent_id) ??
    seasons[0]
  const episodes = useQuery(allWorksQuery({ parent: season?.id ?? work.id }))
  const { ordered, unnumbered } = splitUnnumbered(episodes.data ?? [])

  return (
    <Section title={season && seasons.length === 1 ? season.title : 'Episodes'}>
      {season && seasons.length > 1 && (
        <Chips
          label="Season"
          options={seasons.map(({ id, title }) => ({ id, name: title }))}
          selected={[season.id]}
          onChange={([id]) =>
            navigate({
              to: titleLink(work).to,
              params: { workId: work.id },
              search: { season: id },
              replace: true,
              resetScroll: false,
            })
          }
        />
      )}
      {episodes.isPending && <Loading />}
      {episodes.isLoadingError && <ErrorState error={episodes.error} onRetry={episodes.refetch} />}
      <EpisodeList episodes={ordered} />
      {unnumbered.length > 0 && (
        <>
          <h3>Unnumbered</h3>
          <EpisodeList episodes={unnumbered} />
        </>
      )}
    </Section>
  )
}

function EpisodeList({ episodes }: { episodes: Work[] }) {
  return (
    <ol className={styles.episodes}>
      {episodes.map((episode) => (
        <li key={episode.id}>
          <StartCard work={episode} note={episodeNote(episode)} />
        </li>
      ))}
    </ol>
  )
}

function episodeNote(episode: Work): string {
  return joinFacts(
    episode.position !== null && `Episode ${episode.position}`,
    describeProgress(episode) ?? (episode.duration_seconds && formatDuration(episode.duration_seconds)),
  )
}
