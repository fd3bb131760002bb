import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { useNavigate, useParams, useSearch } from '@tanstack/react-router'
import { LibraryBig } from 'lucide-react'
import { lazy, Suspense } from 'react'
import { api, unwrap } from '../../api/client'
import { hasStatus } from '../../api/errors'
import { keys } from '../../api/keys'
import { byCursor } from '../../api/queries'
import type { Collection } from '../../api/types'
import { useSession } from '../../api/useSession'
import { Banner, BannerHeading } from '../../catalog/Banner'
import { BannerFan } from '../../catalog/BannerFan'
import { WorkCard } from '../../catalog/Cards'
import { frameFor } from '../../catalog/Cover'
import { Description } from '../../catalog/Description'
import { formatAndYear } from '../../catalog/words'
import { Chips } from '../../ui/Chips'
import { Page } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { VirtualGrid } from '../../ui/VirtualGrid'
import { PageFallback } from '../browse/PageFallback'
import { CollectionActions } from './CollectionActions'
import { fetchItems } from './queries'

const ViewSources = lazy(async () => ({ default: (await import('../galleries/ViewSources')).ViewSources }))

const route = '/signed-in/shell/collections/$collectionId'

const sorts = [
  { id: 'title', name: 'A to Z' },
  { id: 'added', name: 'Recently added' },
  { id: 'year', name: 'Newest' },
  { id: 'played', name: 'Recently opened' },
] as const

export function CollectionPage() {
  const { collectionId: id } = useParams({ from: route })
  const { mayCurate } = useSession()
  const query = useQuery({
    queryKey: keys.collection(id),
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/collections/{id}', { params: { path: { id } }, signal })),
  })
  const collection = hasStatus(query.error, 404) ? undefined : query.data
  useDocumentTitle(collection?.title)
  if (!collection) return <PageFallback query={query} />

  const sources = collection.view_sources
  const [cover] = collection.artwork_ids
  return (
    <>
      <Banner artworkId={cover} picture={cover && <BannerFan covers={collection} />}>
        <BannerHeading
          eyebrow={collection.smart ? 'Smart Collection' : 'Collection'}
          title={collection.title}
        />
        {collection.description && <Description text={collection.description} />}
        {mayCurate && <CollectionActions collection={collection} />}
      </Banner>
      <Page>
        {(collection.artwork_ids.length > 0 || sources.length === 0) && (
          <Titles key={id} collection={collection} />
        )}
        {sources.length > 0 && (
          <Suspense fallback={<Loading />}>
            <ViewSources key={`${id} photos`} sources={sources} />
          </Suspense>
        )}
      </Page>
    </>
  )
}

function Titles({ collection: { id, smart } }: { collection: Collection }) {
  const { sort } = useSearch({ from: route })
  const navigate = useNavigate()
  const query = useInfiniteQuery({
    queryKey: keys.collection(id, 'items', sort ?? 'title'),
    queryFn: ({ pageParam: cursor, signal }) => fetchItems(id, { sort, cursor }, signal),
    ...byCursor,
    placeholderData: keepPreviousData,
  })
  const firstPage = query.data?.pages[0]?.items ?? []
  const frame = frameFor(firstPage.map(({ type }) => type))
  return (
    <>
      {firstPage.length > 1 && (
        <Chips
          label="Sort"
          options={sorts}
          selected={[sort ?? 'title']}
          onChange={([next]) =>
            navigate({
              to: '/collections/$collectionId',
              params: { collectionId: id },
              search: { sort: next === 'title' ? undefined : next },
              replace: true,
              resetScroll: false,
            })
          }
        />
      )}
      <VirtualGrid
        label="Titles"
        query={query}
        shape={frame}
        empty={
          <EmptyState icon={LibraryBig} title="Nothing here yet">
            {smart
              ? 'Titles appear as soon as they match its rule.'
              : 'Choose its titles above, or add one from its own page.'}
          </EmptyState>
        }
      >
        {(work) => <WorkCard work={work} frame={frame} note={formatAndYear(work)} />}
      </VirtualGrid>
    </>
  )
}
