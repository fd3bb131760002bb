import { useQuery } from '@tanstack/react-query'
import { LibraryBig } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Row, Work, WorkType } from '../../api/types'
import { SeriesShelf, StartShelf, WorkShelf } from '../../catalog/Cards'
import { EmptyLibrary } from '../../catalog/EmptyLibrary'
import { byline, describeProgress, typeNames } from '../../catalog/words'
import { joinFacts } from '../../ui/format'
import { MoreLink } from '../../ui/MoreLink'
import { Page, Section } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { ForYou } from '../taste/ForYou'
import { Hero } from './Hero'
import { RecentlyAdded } from './RecentlyAdded'

export function HomePage() {
  useDocumentTitle('Home')
  const {
    data: home,
    error,
    refetch,
  } = useQuery({
    queryKey: keys.home,
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/home', { signal })),
  })

  return (
    <>
      <h1 className="visually-hidden">Home</h1>
      {!home && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
      {home?.rows.length === 0 && (
        <EmptyLibrary icon={LibraryBig} title="Your shelves are waiting" holds="films, music and books" />
      )}
      {home && <Hero slides={home.hero} />}
      <Page>
        {home?.rows.map((row) => (
          <HomeRow key={row.id} row={row} types={home.types} />
        ))}
      </Page>
    </>
  )
}

function HomeRow({ row, types }: { row: Row; types: WorkType[] }) {
  switch (row.id) {
    case 'continue':
    case 'next_up':
      return (
        <Section title={row.title}>
          <StartShelf id={row.id} works={row.items} note={continueNote} />
        </Section>
      )
    case 'recently_added':
      return (
        <>
          <RecentlyAdded row={row} types={types} />
          <ForYou />
        </>
      )
    case 'series':
      return (
        <Section title={row.title} aside={<SeeAll to="/collections" title={row.title} />}>
          <SeriesShelf series={row.series} />
        </Section>
      )
    default:
      return (
        <Section
          title={row.title}
          aside={<SeeAll to={row.id === 'my_list' ? '/you/my-list' : `/${row.id}`} title={row.title} />}
        >
          <WorkShelf id={row.id} works={row.items} />
        </Section>
      )
  }
}

function continueNote(work: Work): string {
  const what = work.type === 'episode' || work.type === 'track' ? byline(work) : typeNames[work.type].one
  return joinFacts(what, describeProgress(work))
}

function SeeAll({
  to,
  title,
}: {
  to: '/watch' | '/listen' | '/read' | '/collections' | '/you/my-list'
  title: string
}) {
  return (
    <MoreLink to={to} aria-label={`See all: ${title}`}>
      See all
    </MoreLink>
  )
}
