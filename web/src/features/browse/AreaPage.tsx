import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useSearch } from '@tanstack/react-router'
import { FileQuestion, Folder, ListFilter, ListMusic, MicVocal, SquareCheck, Tags } from 'lucide-react'
import { useState } from 'react'
import { librariesQuery, worksQuery } from '../../api/queries'
import type { Area, Library, WorkFilter } from '../../api/types'
import { useSession } from '../../api/useSession'
import { areas } from '../../catalog/areas'
import { frameFor } from '../../catalog/Cover'
import { EmptyLibrary } from '../../catalog/EmptyLibrary'
import { Button, buttonClass } from '../../ui/Button'
import { Page } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { TabCount, Tabs, tabClass } from '../../ui/Tabs'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { AreaFilters, noFilters } from './AreaFilters'
import styles from './AreaPage.module.css'
import { type Selecting, TitleGrid } from './AreaPageGrid'
import { type AreaSearch, offersFolders, viewOf } from './areaSearch'
import { FolderView } from './FolderView'
import { Artists, Genres } from './Indexes'
import { useGridSort } from './useGridSort'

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
      {libraries && libraries.length > 0 && <Browser area={area} libraries={libraries} />}
    </Page>
  )
}

function Browser({ area, libraries }: { area: Area; libraries: Library[] }) {
  const address = useSearch({ from: `/signed-in/shell/${area}` })
  const remembered = useGridSort(area)
  const search = { ...address, sort: address.sort ?? remembered.sort }
  const navigate = useNavigate()
  const { mayCurate } = useSession()
  const [isSelecting, setIsSelecting] = useState(false)
  const selecting = isSelecting ? { onDone: () => setIsSelecting(false) } : undefined
  function change(changes: AreaSearch) {
    if (changes.sort) remembered.remember(changes.sort)
    void navigate({ to: `/${area}`, search: { ...address, ...changes } })
  }

  const library = libraries.length === 1 ? libraries[0] : libraries.find(({ id }) => id === search.library)
  const asked = viewOf(library, search)
  const view = area !== 'listen' && (asked === 'artists' || asked === 'genres') ? 'titles' : asked
  const types = [...new Set((library ? [library] : libraries).flatMap(({ types }) => types))]
  const scope = { type: types, library: library?.id }
  const { sort, reverse, genre, decade, state } = search

  // An unmatched song has no album, so that view is not held to the library's own types.
  const filter =
    view === 'unmatched'
      ? { library: library?.id, unmatched: true }
      : { ...scope, sort, reverse, genre, decade, state }
  const toggle = (other: AreaSearch['view'], off: AreaSearch['view']) =>
    ({
      size: 'small',
      variant: view === other ? 'primary' : 'secondary',
      'aria-pressed': view === other,
      onPress: () => change({ view: view === other ? off : other, folder: undefined }),
    }) as const

  return (
    <>
      <div className={styles.toolbar}>
        <LibraryTabs area={area} libraries={libraries} search={address} />
        <div className={styles.filters}>
          {area === 'listen' && types.includes('album') && (
            <>
              <Button icon={MicVocal} {...toggle('artists', undefined)}>
                Artists
              </Button>
              <Button icon={Tags} {...toggle('genres', undefined)}>
                Genres
              </Button>
              <Link to="/collections" className={buttonClass({ size: 'small' })}>
                <ListMusic />
                Playlists
              </Link>
            </>
          )}
          {view === 'titles' && <AreaFilters scope={scope} search={search} onChange={change} />}
          {library && offersFolders(library) && (
            <Button icon={Folder} {...toggle('folders', 'titles')}>
              Folders
            </Button>
          )}
          {library && library.unmatched_count > 0 && (
            <Button icon={FileQuestion} {...toggle('unmatched', undefined)}>
              Unmatched {library.unmatched_count.toLocaleString('en-GB')}
            </Button>
          )}
          {mayCurate && view !== 'artists' && view !== 'genres' && (
            <Button
              icon={SquareCheck}
              size="small"
              variant={isSelecting ? 'primary' : 'secondary'}
              aria-pressed={isSelecting}
              onPress={() => setIsSelecting(!isSelecting)}
            >
              Select
            </Button>
          )}
        </div>
      </div>
      {view === 'unmatched' && (
        <p className={styles.explanation}>
          {library?.kind === 'youtube'
            ? 'These videos name no YouTube id. Put it in the file’s name, in square brackets, or keep the .info.json file beside it.'
            : 'Nothing in these files says what they are, or no catalogue knows them. They open like any other title.'}{' '}
          {mayCurate && (
            <Link to="/review" search={{ list: 'unmatched' }}>
              Sort them out
            </Link>
          )}
        </p>
      )}
      {view === 'artists' && <Artists scope={{ ...scope, type: ['album'] }} />}
      {view === 'genres' && <Genres scope={scope} />}
      {view === 'folders' && library && (
        <FolderView library={library} path={search.folder} selecting={selecting} />
      )}
      {(view === 'titles' || view === 'unmatched') &&
        (remembered.isKnown ? (
          <Titles
            area={area}
            filter={filter}
            selecting={selecting}
            onClearFilters={() => change(noFilters)}
          />
        ) : (
          <Loading />
        ))}
    </>
  )
}

function LibraryTabs({ area, libraries, search }: { area: Area; libraries: Library[]; search: AreaSearch }) {
  const several = libraries.length > 1
  const tabs = [
    ...(several
      ? [
          {
            id: undefined,
            name: 'All',
            title_count: libraries.reduce((sum, one) => sum + one.title_count, 0),
          },
        ]
      : []),
    ...libraries,
  ]
  const current = tabs.find(({ id }) => id === search.library) ?? tabs[0]
  return (
    <Tabs label="Libraries">
      {tabs.map((tab) => (
        <Link
          key={tab.id ?? 'all'}
          to={`/${area}`}
          search={{ library: tab.id, sort: search.sort, reverse: search.reverse }}
          activeOptions={{ explicitUndefined: true }}
          aria-current={tab === current ? 'page' : undefined}
          className={tabClass}
        >
          {tab.name} <TabCount count={tab.title_count} />
        </Link>
      ))}
    </Tabs>
  )
}

function Titles({
  area,
  filter,
  selecting,
  onClearFilters,
}: {
  area: Area
  filter: WorkFilter
  selecting: Selecting
  onClearFilters: () => void
}) {
  const works = useInfiniteQuery({ ...worksQuery(filter), placeholderData: keepPreviousData })
  const frame = frameFor(works.data?.pages[0]?.items.map(({ type }) => type) ?? [])
  const noMatch = (
    <EmptyState
      icon={ListFilter}
      title="Nothing matches"
      action={<Button onPress={onClearFilters}>Show everything</Button>}
    >
      No title here fits all of those filters.
    </EmptyState>
  )
  return (
    <TitleGrid
      selecting={selecting}
      query={works}
      frame={frame}
      empty={filter.genre || filter.decade || filter.state ? noMatch : <NothingYet area={area} />}
    />
  )
}

function NothingYet({ area }: { area: Area }) {
  return <EmptyLibrary {...areas[area]} area={area} title={`Nothing to ${area} yet`} />
}
