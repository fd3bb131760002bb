import { keepPreviousData, useInfiniteQuery, useQueries } from '@tanstack/react-query'
import { useNavigate, useSearch } from '@tanstack/react-router'
import { LibraryBig } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { byCursor } from '../../api/queries'
import type { WorkType } from '../../api/types'
import { useSession } from '../../api/useSession'
import { SeriesCard } from '../../catalog/Cards'
import { typeNames, typeOptions } from '../../catalog/words'
import { Chips } from '../../ui/Chips'
import { Page, Section } from '../../ui/Page'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { VirtualGrid } from '../../ui/VirtualGrid'
import { Collections } from '../collections/Collections'
import { Playlists } from '../playlists/Playlists'
import { Universes } from '../universe/Universes'

export function CollectionsPage() {
  useDocumentTitle('Collections')
  const { session } = useSession()
  return (
    <Page title="Collections">
      <Universes />
      <Collections />
      {session?.areas.includes('listen') && <Playlists />}
      <AllSeries />
    </Page>
  )
}

const typesInSeries = ['movie', 'video', 'audiobook', 'book', 'comic'] as const

function AllSeries() {
  const { type }: { type?: WorkType } = useSearch({ from: '/signed-in/shell/collections' })
  const navigate = useNavigate()
  const types = useQueries({
    queries: typesInSeries.map((one) => ({
      queryKey: keys.seriesList({ firstOf: one }),
      queryFn: () => unwrap(api.GET('/api/v1/series', { params: { query: { type: [one], limit: 1 } } })),
    })),
    combine: (firsts) => typesInSeries.filter((_, i) => firsts[i]?.data?.items.length),
  })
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
