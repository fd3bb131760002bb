import { useEffect, useState } from 'react'
import { Dialog } from '../../../ui/Dialog'
import { Entries, Entry } from '../../../ui/Entries'
import { Field } from '../../../ui/Field'
import { formatCount } from '../../../ui/format'
import type { Found } from './BookMarks'
import type { BookView } from './BookView'
import styles from './Contents.module.css'

const typingMs = 350
const mostFound = 200

/** A search of the book. It outlives its dialog, so one can go through the matches. */
export function useBookSearch(book: BookView | undefined) {
  const [query, setQuery] = useState('')
  const [result, setResult] = useState<{ found: Found[]; state: 'searching' | 'done' | 'failed' }>()

  useEffect(() => {
    const words = query.trim()
    let abandoned = false
    async function search({ marks }: BookView) {
      let found: Found[] = []
      for await (const more of marks.search(words)) {
        if (abandoned) return
        found = [...found, ...more]
        if (found.length > mostFound) break
        setResult({ found, state: 'searching' })
      }
      if (!abandoned) setResult({ found, state: 'done' })
    }
    setResult(words ? { found: [], state: 'searching' } : undefined)
    if (!words) return
    const timer = setTimeout(
      () => book && search(book).catch(() => abandoned || setResult({ found: [], state: 'failed' })),
      typingMs,
    )
    return () => {
      abandoned = true
      clearTimeout(timer)
    }
  }, [book, query])

  return { query, setQuery, result }
}

interface Props extends ReturnType<typeof useBookSearch> {
  onChoose: (cfi: string) => void
  onClose: () => void
}

export function Search({ query, setQuery, result, onChoose, onClose }: Props) {
  const count = result?.found.length ?? 0
  const outcomes = {
    searching: 'Searching…',
    failed: 'Part of this book cannot be searched.',
    done: count > mostFound ? `The first ${mostFound} matches` : formatCount(count, 'match', 'matches'),
  }
  return (
    <Dialog title="Search this book" onClose={onClose}>
      <Field label="Words" value={query} onChange={setQuery} autoFocus />
      <p role="status" className={styles.outcome}>
        {result && outcomes[result.state]}
      </p>
      {count > 0 && (
        <Entries label="Matches">
          {result?.found.slice(0, mostFound).map(({ cfi, chapter, excerpt: { pre, match, post } }) => (
            <Entry
              key={cfi}
              details={[chapter]}
              onPress={() => {
                onChoose(cfi)
                onClose()
              }}
            >
              {pre}
              <mark>{match}</mark>
              {post}
            </Entry>
          ))}
        </Entries>
      )}
    </Dialog>
  )
}
