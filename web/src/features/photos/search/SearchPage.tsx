import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useSearch } from '@tanstack/react-router'
import { Camera, MapPin, Search, SearchX, Tag, User } from 'lucide-react'
import { useEffect, useEffectEvent, useState } from 'react'
import type { Schemas } from '../../../api/types'
import { formatCount } from '../../../ui/format'
import { Section } from '../../../ui/Page'
import { Note } from '../../../ui/Panel'
import { Loading } from '../../../ui/Spinner'
import { EmptyState, ErrorState } from '../../../ui/States'
import { Cover } from '../Cover'
import { SpaceTimeline } from '../SpaceTimeline'
import { useSpace } from '../useSpace'
import styles from '../View.module.css'
import { type PhotoSearch, parsePhotoSearch } from './address'
import { Filters } from './Filters'
import { everywhere, facetsQuery } from './facets'

const typingPauseMs = 300

export function SearchPage() {
  const { space } = useSpace()
  const navigate = useNavigate()
  const search = parsePhotoSearch(useSearch({ strict: false }))
  const filter = { ...search, state: everywhere }
  const facets = useQuery({ ...facetsQuery({ ...filter, space }), placeholderData: keepPreviousData })
  const change = (to: PhotoSearch, replace = false) =>
    void navigate({ to: '/view/search', search: { ...search, ...to, space }, replace, resetScroll: false })
  const found = facets.data?.years.reduce((sum, { count }) => sum + count, 0)
  return (
    <>
      <Words words={search.q ?? ''} onChange={(q) => change({ q: q || undefined }, Boolean(search.q))} />
      <Filters search={search} facets={facets.data} onChange={change} />
      {Object.values(search).some(Boolean) ? (
        <>
          <p role="status" className={styles.count}>
            {found === undefined ? 'Searching…' : formatCount(found, 'item')}
          </p>
          <SpaceTimeline filter={filter}>
            <EmptyState icon={SearchX} title="Nothing matches">
              Try fewer words, or take a filter off. What is hidden or in the Trash is never found.
            </EmptyState>
          </SpaceTimeline>
        </>
      ) : facets.error ? (
        <ErrorState error={facets.error} onRetry={facets.refetch} />
      ) : facets.data && !facets.isPlaceholderData ? (
        <Explore facets={facets.data} />
      ) : (
        <Loading />
      )}
    </>
  )
}

function Words({ words, onChange }: { words: string; onChange: (words: string) => void }) {
  /** What has been typed, until the address has it. */
  const [typed, setTyped] = useState<string>()
  if (typed === words) setTyped(undefined)
  const send = useEffectEvent(onChange)
  useEffect(() => {
    if (typed === undefined) return
    const timer = setTimeout(() => send(typed), typingPauseMs)
    return () => clearTimeout(timer)
  }, [typed])
  return (
    <label className={styles.searchBox}>
      <Search size={19} />
      <input
        type="search"
        aria-label="Search your photos"
        placeholder="A place, person, tag, camera or date"
        maxLength={500}
        value={typed ?? words}
        onChange={(event) => setTyped(event.target.value)}
      />
    </label>
  )
}

function Explore({ facets }: { facets: Schemas['ViewFacets'] }) {
  const { space } = useSpace()
  const shelves = [
    { title: 'People', by: 'person', icon: User, values: facets.people },
    { title: 'Places', by: 'place', icon: MapPin, values: facets.towns },
    { title: 'Tags', by: 'tag', icon: Tag, values: facets.tags },
    { title: 'Cameras', by: 'camera', icon: Camera, values: facets.cameras },
  ].filter(({ values }) => values.length > 0)
  if (shelves.length === 0) {
    return (
      <EmptyState icon={Search} title="Nothing to explore yet">
        People, places, tags and cameras appear here as your photos gain them.
      </EmptyState>
    )
  }
  return (
    <>
      {shelves.map(({ title, by, icon, values }) => (
        <Section key={title} title={title}>
          <ul className={styles.strip}>
            {values
              .filter(({ cover }) => cover)
              .map(({ name, count, cover }) => (
                <li key={name}>
                  <Link to="/view/search" search={{ space, [by]: name }}>
                    <Cover item={cover} icon={icon} name={name} note={formatCount(count, 'item')} />
                  </Link>
                </li>
              ))}
          </ul>
        </Section>
      ))}
      {facets.towns.length > 0 && <Note>Place names are from GeoNames, under CC BY 4.0.</Note>}
    </>
  )
}
