import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { useNavigate, useSearch } from '@tanstack/react-router'
import { LibraryBig } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { byCursor, librariesQuery } from '../../api/queries'
import { SeriesCard } from '../../catalog/Cards'
import { typeOptions } from '../../catalog/words'
import { Chips } from '../../ui/Chips'
import { Page } from '../../ui/Page'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { VirtualGrid } from '../../ui/VirtualGrid'

const typesInSeries = ['movie', 'video', 'audiobook', 'book', 'comic'] as const

export function CollectionsPage() {
  useDocumentTitle('Collections')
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

  return (
    <Page title="Collections">
      {types.length > 1 && (
        <Chips
          label="Type of Series"
          options={[{ id: 'all', name: 'All Series' } as const, ...typeOptions(types)]}
          selected={[type ?? 'all']}
          onChange={([next]) =>
            navigate({ to: '/collections', search: { type: next === 'all' ? undefined : next } })
          }
        />
      )}
      <VirtualGrid
        label="Series"
        query={series}
        shape="wide"
        empty={
          <EmptyState icon={LibraryBig} title="No Series yet">
            When you own two or more titles of a Series, they gather here in order.
          </EmptyState>
        }
      >
        {(one) => <SeriesCard series={one} />}
      </VirtualGrid>
    </Page>
  )
}
