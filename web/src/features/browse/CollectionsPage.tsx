import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useSearch } from '@tanstack/react-router'
import { LibraryBig } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { allPages, byCursor, librariesQuery } from '../../api/queries'
import { CardFace, cardClass, SeriesCard } from '../../catalog/Cards'
import { countOf, typeNames, typeOptions } from '../../catalog/words'
import { Chips } from '../../ui/Chips'
import { Page, Section } from '../../ui/Page'
import { Shelf, ShelfItem } from '../../ui/Shelf'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { VirtualGrid } from '../../ui/VirtualGrid'
import { PlaylistCover } from './PlaylistCover'

export function CollectionsPage() {
  useDocumentTitle('Collections')
  return (
    <Page title="Collections">
      <Playlists />
      <AllSeries />
    </Page>
  )
}

function Playlists() {
  const query = useQuery({
    queryKey: keys.playlists,
    queryFn: ({ signal }) =>
      allPages((page) => unwrap(api.GET('/api/v1/playlists', { params: { query: page }, signal }))),
  })
  if (query.isPending || query.data?.length === 0) return null
  return (
    <Section title="Playlists">
      {query.data ? (
        <Shelf id="playlists" shape="square">
          {query.data.map((playlist) => (
            <ShelfItem key={playlist.id} shape="square">
              <Link to="/playlists/$playlistId" params={{ playlistId: playlist.id }} className={cardClass}>
                <CardFace title={playlist.title} note={countOf(playlist.work_count, 'track')}>
                  <PlaylistCover playlist={playlist} />
                </CardFace>
              </Link>
            </ShelfItem>
          ))}
        </Shelf>
      ) : (
        <ErrorState error={query.error} onRetry={query.refetch} />
      )}
    </Section>
  )
}

const typesInSeries = ['movie', 'video', 'audiobook', 'book', 'comic'] as const

function AllSeries() {
  const { type } = useSearch({ from: '/signed-in/shell/collections' })
  const navigate = useNavigate()
  const { data: libraries } = useQuery(librariesQuery)
  const types = typesInSeries.filter((one) =>
    libraries?.some((library) => library.title_count > 0 && library.types.includes(one)),
  )
  const scope = { type: type && [type] }
  const series = useInfiniteQuery({
    queryKey: keys.seriesList(scope),
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/series', { params: { query: { ...scope, cursor } }, signal })),
    ...byCursor,
    placeholderData: keepPreviousData,
  })

  const filter = types.length > 1 && (
    <Chips
      label="Type of Series"
      options={[{ id: 'all', name: 'All' } as const, ...typeOptions(types)]}
      selected={[type ?? 'all']}
      onChange={([next]) =>
        navigate({
          to: '/collections',
          search: { type: next === 'all' ? undefined : next },
          resetScroll: false,
        })
      }
    />
  )
  return (
    <Section title="Series" aside={filter}>
      <VirtualGrid
        label="Series"
        query={series}
        shape="wide"
        empty={
          <EmptyState
            icon={LibraryBig}
            title={type ? `No Series of ${typeNames[type].many.toLowerCase()} yet` : 'No Series yet'}
          >
            When you own two or more titles of a Series, they gather here in order.
          </EmptyState>
        }
      >
        {(one) => <SeriesCard series={one} />}
      </VirtualGrid>
    </Section>
  )
}
