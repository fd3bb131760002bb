import { queryOptions } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { oneOf } from '../../address'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Person, SearchResults, Work, WorkType } from '../../api/types'
import {
  PersonTile,
  SeriesShelf,
  tileListClass,
  UniverseShelf,
  WorkCard,
  WorkShelf,
  WorkTile,
} from '../../catalog/Cards'
import { typeNames, workTypes } from '../../catalog/words'
import { shapeOf } from '../../ui/Artwork'
import { buttonClass } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { formatCount } from '../../ui/format'
import { Section } from '../../ui/Page'
import styles from './SearchPage.module.css'

/** A group this long may have been cut short, so it offers more. */
const fullGroup = 12
const oneTypeLimit = 100

export function searchQuery(q: string, type: WorkType | undefined) {
  const query = type ? { q, type: [type], limit: oneTypeLimit } : { q }
  return queryOptions({
    queryKey: keys.search(query),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/search', { params: { query }, signal })),
  })
}

export function countResults(
  { items, people, series, universes, unmatched }: SearchResults,
  lines: number,
): string {
  return formatCount(
    items.length + people.length + series.length + universes.length + unmatched.length + lines,
    'result',
  )
}

interface Props {
  found: SearchResults
  q: string
  /** The one type that the search is narrowed to. */
  type: WorkType | undefined
}

export function Results({ found, q, type: only }: Props) {
  return found.groups.map((group) => {
    if (only && group !== only) return null
    if (group === 'people') return <People key={group} people={found.people} />
    if (group === 'series') {
      return (
        <Section key={group} title="Series">
          <SeriesShelf series={found.series} />
        </Section>
      )
    }
    if (group === 'universes') {
      return (
        <Section key={group} title="Universes">
          <UniverseShelf universes={found.universes} />
        </Section>
      )
    }
    if (group === 'unmatched') {
      return (
        <Section key={group} title="Unmatched">
          <WorkShelf id={group} works={found.unmatched} />
        </Section>
      )
    }
    const type = oneOf(group, workTypes)
    if (!type) return null
    const works = found.items.filter((work) => work.type === type)
    const name = typeNames[type].many
    const link = (only || works.length >= fullGroup) && (
      <Link
        to="/search"
        search={{ q, type: only ? undefined : type }}
        activeOptions={{ explicitUndefined: true }}
        className={buttonClass({ size: 'small' })}
      >
        {only ? 'All results' : `More ${name.toLowerCase()}`}
      </Link>
    )
    return (
      <Section key={group} title={name} aside={link}>
        <Works type={type} works={works} wrap={Boolean(only)} />
      </Section>
    )
  })
}

function Works({ type, works, wrap }: { type: WorkType; works: Work[]; wrap: boolean }) {
  if (type !== 'track' && !wrap) return <WorkShelf id={type} works={works} />
  return (
    <ul className={type === 'track' ? tileListClass : classes(styles.cards, styles[shapeOf(type)])}>
      {works.map((work) => (
        <li key={work.id}>{type === 'track' ? <WorkTile work={work} /> : <WorkCard work={work} />}</li>
      ))}
    </ul>
  )
}

function People({ people }: { people: Person[] }) {
  return (
    <Section title="People">
      <ul className={tileListClass}>
        {people.map((person) => (
          <li key={person.id}>
            <PersonTile {...person} />
          </li>
        ))}
      </ul>
    </Section>
  )
}
