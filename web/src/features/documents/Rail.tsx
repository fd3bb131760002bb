import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Bookmark, Files, Inbox, SlidersHorizontal, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Schemas } from '../../api/types'
import type { DocumentSearch } from '../../routes/documents'
import { useSpace } from '../photos/useSpace'
import styles from './Documents.module.css'
import { Dot } from './parts'
import { savedViewsQuery } from './queries'

interface Props {
  search: DocumentSearch
  facets?: Schemas['DocumentFacets']
  inboxCount: number
  onChange: (change: DocumentSearch) => void
}

const unfiltered = { correspondent: undefined, type: undefined, tags: undefined, year: undefined }

export const formatAtLeast = (count: number, partial?: boolean) =>
  `${count.toLocaleString('en-GB')}${partial ? '+' : ''}`

/** The places that documents are in, and what the list can be narrowed by. */
export function Rail({ search, facets, inboxCount, onChange }: Props) {
  const { space, changeable } = useSpace()
  const views = useQuery(savedViewsQuery(space)).data
  const tags = search.tags?.split('\n') ?? []
  const place = (state?: DocumentSearch['state'], view?: string) => ({
    on: search.state === state && search.view === view,
    onPress: () => onChange({ ...unfiltered, state, view }),
  })
  const single = (key: 'correspondent' | 'type' | 'year') => ({
    chosen: [search[key] ?? []].flat(),
    partial: facets?.partial,
    onToggle: (name: string) => onChange({ [key]: name === search[key] ? undefined : name }),
  })
  return (
    <div className={styles.railParts}>
      <div>
        <Choice icon={<Files />} name="All documents" {...place()} />
        <Choice
          icon={<Inbox />}
          name="Inbox"
          count={inboxCount > 0 && formatAtLeast(inboxCount, inboxCount >= 1000)}
          {...place('inbox')}
        />
        {views?.map(({ id, name }) => (
          <Choice key={id} icon={<Bookmark />} name={name} {...place(undefined, id)} />
        ))}
        {changeable && <Choice icon={<Trash2 />} name="Trash" {...place('trashed')} />}
        {changeable && (
          <Link to="/view/documents/organise" className={styles.choice}>
            <SlidersHorizontal />
            <span>Rules and names</span>
          </Link>
        )}
      </div>
      <Facets title="From" all={facets?.correspondents} dotted {...single('correspondent')} />
      <Facets title="Type" all={facets?.document_types} {...single('type')} />
      <Facets
        title="Tags"
        all={facets?.tags}
        dotted
        partial={facets?.partial}
        chosen={tags}
        onToggle={(name) =>
          onChange({
            tags: (tags.includes(name) ? tags.filter((one) => one !== name) : [...tags, name]).join('\n'),
          })
        }
      />
      <Facets title="Year" all={facets?.years} {...single('year')} />
    </div>
  )
}

interface ChoiceProps {
  icon?: ReactNode
  name: string
  count?: string | false
  on: boolean
  onPress: () => void
}

function Choice({ icon, name, count, on, onPress }: ChoiceProps) {
  return (
    <button type="button" className={styles.choice} aria-pressed={on} onClick={onPress}>
      {icon}
      <span dir="auto">{name}</span> {count && <small>{count}</small>}
    </button>
  )
}

const shownAtFirst = 6

interface FacetsProps {
  title: string
  all?: Schemas['DocumentFacet'][]
  chosen: string[]
  dotted?: boolean
  partial?: boolean
  onToggle: (name: string) => void
}

function Facets({ title, all = [], chosen, dotted, partial, onToggle }: FacetsProps) {
  const [expanded, setExpanded] = useState(false)
  const shown = all.filter(({ name }, place) => expanded || place < shownAtFirst || chosen.includes(name))
  if (all.length === 0) return null
  return (
    <fieldset className={styles.facets}>
      <legend>{title}</legend>
      {shown.map(({ name, color, count }) => (
        <Choice
          key={name}
          icon={dotted && <Dot color={color} />}
          name={name}
          count={count > 0 && formatAtLeast(count, partial)}
          on={chosen.includes(name)}
          onPress={() => onToggle(name)}
        />
      ))}
      {all.length > shownAtFirst && (
        <button type="button" className={styles.more} onClick={() => setExpanded(!expanded)}>
          {expanded ? 'Show fewer' : `Show all ${all.length}`}
        </button>
      )}
    </fieldset>
  )
}
