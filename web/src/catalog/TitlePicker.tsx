import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useDeferredValue, useState } from 'react'
import { api, unwrap } from '../api/client'
import { keys } from '../api/keys'
import type { Work, WorkType } from '../api/types'
import { Artwork, shapeOf } from '../ui/Artwork'
import { Field, FormError } from '../ui/Field'
import { joinFacts } from '../ui/format'
import { Caption } from './Cards'
import styles from './TitlePicker.module.css'
import { byline, topLevelTypes, typeNames } from './words'

const offeredAtMost = 20

interface Props {
  label: string
  /** Whole titles, unless told otherwise. */
  types?: WorkType[]
  /** Leaves out the titles that it refuses. */
  accept?: (work: Work) => boolean
  onPick: (work: Work) => void
}

/** Finds an owned title as its name is typed. It may stand inside a form, which Enter here does not send. */
export function TitlePicker({ label, types = topLevelTypes, accept = () => true, onPick }: Props) {
  const [typed, setTyped] = useState('')
  const query = { q: useDeferredValue(typed.trim()), type: types, limit: offeredAtMost }
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: keys.search(query),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/search', { params: { query }, signal })),
    enabled: query.q !== '',
    placeholderData: keepPreviousData,
  })
  const found = query.q ? data?.items.filter(accept).slice(0, offeredAtMost) : undefined

  return (
    <div className={styles.picker}>
      <Field
        label={label}
        placeholder="Search your library"
        autoComplete="off"
        maxLength={200}
        value={typed}
        onChange={setTyped}
        onKeyDown={(event) => (event.key === 'Enter' ? event.preventDefault() : event.continuePropagation())}
      />
      <FormError error={error} />
      <p role="status" className={found?.length === 0 ? styles.none : 'visually-hidden'}>
        {found &&
          !isPlaceholderData &&
          (found.length === 0 ? 'No other title matches.' : `${found.length} found`)}
      </p>
      {found && found.length > 0 && (
        <ul aria-label="Matching titles" className={styles.found}>
          {found.map((work) => (
            <li key={work.id}>
              <button
                type="button"
                className={styles.option}
                onClick={(event) => {
                  // The list is about to go, and would take the focus with it.
                  event.currentTarget.closest(`.${styles.picker}`)?.querySelector('input')?.focus()
                  setTyped('')
                  onPick(work)
                }}
              >
                <Artwork
                  id={work.artwork_id}
                  shape={shapeOf(work.type)}
                  size="tiny"
                  className={styles.thumb}
                />
                <Caption title={work.title} note={joinFacts(typeNames[work.type].one, byline(work))} />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
