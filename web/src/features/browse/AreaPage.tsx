import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useSearch } from '@tanstack/react-router'
import { ListFilter } from 'lucide-react'
import { librariesQuery, worksQuery } from '../../api/queries'
import type { Area, Library } from '../../api/types'
import { areas } from '../../catalog/areas'
import { WorkCard } from '../../catalog/Cards'
import { frameFor } from '../../catalog/Cover'
import { EmptyLibrary } from '../../catalog/EmptyLibrary'
import { Button } from '../../ui/Button'
import { Page } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { VirtualGrid } from '../../ui/VirtualGrid'
import { AreaFilters, noFilters } from './AreaFilters'
import styles from './AreaPage.module.css'
import type { AreaSearch } from './areaSearch'

/** Watch, Listen or Read: every title of an area, or of one library in it. */
export function AreaPage({ area }: { area: Area }) {
  const { name } = areas[area]
  useDocumentTitle(name)
  const { data, error, refetch } = useQuery(librariesQuery)
  const libraries = data?.filter((library) => library.area === area)

  return (
    <Page title={name}>
      {!libraries && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
      {libraries?.length === 0 && <NothingYet area={area} />}
      {libraries && libraries.length > 0 && <Titles area={area} libraries={libraries} />}
    </Page>
  )
}

function Titles({ area, libraries }: { area: Area; libraries: Library[] }) {
  const search = useSearch({ from: `/signed-in/shell/${area}` })
  const navigate = useNavigate()
  const change = (changes: AreaSearch) => navigate({ to: `/${area}`, search: { ...search, ...changes } })

  const library = libraries.find(({ id }) => id === search.library)
  const types = [...new Set((library ? [library] : libraries).flatMap(({ types }) => types))]
  const scope = { type: types, library: library?.id }
  const { sort, reverse, genre, decade, state } = search
  const works = useInfiniteQuery({
    ...worksQuery({ ...scope, sort, reverse, genre, decade, state }),
    placeholderData: keepPreviousData,
  })
  const frame = frameFor(works.data?.pages[0]?.items.map(({ type }) => type) ?? types)

  const noMatch = (
    <EmptyState
      icon={ListFilter}
      title="Nothing matches"
      action={<Button onPress={() => change(noFilters)}>Show everything</Button>}
    >
      No title here fits all of those filters.
    </EmptyState>
  )
  return (
    <>
      <div className={styles.toolbar}>
        <nav aria-label="Libraries" className={styles.tabs}>
          {[...(libraries.length > 1 ? [undefined] : []), ...libraries].map((tab) => (
            <Link
              key={tab?.id ?? 'all'}
              to={`/${area}`}
              search={{ library: libraries.length > 1 ? tab?.id : undefined, sort, reverse }}
              activeOptions={{ explicitUndefined: true }}
              className={styles.tab}
            >
              {tab?.name ?? 'All'}{' '}
              <span className={styles.count}>
                {(tab ? [tab] : libraries)
                  .reduce((sum, one) => sum + one.title_count, 0)
                  .toLocaleString('en-GB')}
              </span>
            </Link>
          ))}
        </nav>
        <AreaFilters scope={scope} search={search} onChange={change} />
      </div>
      <VirtualGrid
        label="Titles"
        query={works}
        shape={frame}
        empty={genre || decade || state ? noMatch : <NothingYet area={area} />}
      >
        {(work) => <WorkCard work={work} frame={frame} />}
      </VirtualGrid>
    </>
  )
}

function NothingYet({ area }: { area: Area }) {
  return <EmptyLibrary {...areas[area]} title={`Nothing to ${area} yet`} />
}
