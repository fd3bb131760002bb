import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useNavigate, useSearch } from '@tanstack/react-router'
import { Search, SearchX, X } from 'lucide-react'
import { type KeyboardEvent, lazy, Suspense, useEffect, useRef, useState } from 'react'
import { IconButton } from '../../ui/Button'
import { Page } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { countResults, Results, searchQuery } from './Results'
import styles from './SearchPage.module.css'
import { SpokenLines, useSpokenLines } from './SpokenLines'
import { searchInputId } from './useSearchShortcut'

const ByIntent = lazy(async () => ({ default: (await import('../ai/ByIntent')).ByIntent }))

const typingPauseMs = 120

export function SearchPage() {
  const { q = '', type, ask } = useSearch({ from: '/signed-in/shell/search' })
  const [typed, setTyped] = useTypedQuery(q)
  const words = q.trim()
  const query = useQuery({
    ...searchQuery(words, type),
    enabled: words !== '',
    placeholderData: keepPreviousData,
  })
  const found = words ? query.data : undefined
  const { lines, isSettled } = useSpokenLines(type ? '' : words)
  const input = useRef<HTMLInputElement>(null)
  const results = useRef<HTMLDivElement>(null)
  useDocumentTitle(words ? `Search: ${words}` : 'Search')

  // Coming back to results must not raise a phone's keyboard over them.
  useEffect(() => {
    if (input.current?.value === '') input.current.focus()
  }, [])

  // Enter opens the best result of what was typed, even if that has not arrived yet.
  const [openBest, setOpenBest] = useState(false)
  const settled = typed === q && !query.isPlaceholderData && !query.isFetching && isSettled
  useEffect(() => {
    if (!openBest || !settled) return
    setOpenBest(false)
    resultLinks(results.current)[0]?.click()
  }, [openBest, settled])

  function moveFocus(event: KeyboardEvent) {
    const stops = [input.current, ...resultLinks(results.current)]
    const index = stops.indexOf(event.target as HTMLInputElement)
    const sideways = index > 0 ? { ArrowRight: 1, ArrowLeft: -1, Escape: -index } : {}
    const steps: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1, ...sideways }
    const step = steps[event.key]
    if (index < 0 || !step || event.altKey || event.metaKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    stops[index + step]?.focus()
  }

  return (
    <search onKeyDown={moveFocus}>
      <Page>
        <h1 className="visually-hidden">Search</h1>
        <form
          className={styles.box}
          onSubmit={(event) => {
            event.preventDefault()
            // On a touch screen the key only puts the keyboard away, to show the results.
            if (matchMedia('(pointer: coarse)').matches) input.current?.blur()
            else setOpenBest(true)
          }}
        >
          <Search className={styles.icon} />
          <input
            ref={input}
            id={searchInputId}
            type="search"
            aria-label="Search your library"
            placeholder="Titles, people, Series, Universes"
            autoComplete="off"
            spellCheck={false}
            maxLength={200}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          {typed && (
            <IconButton
              icon={X}
              label="Clear search"
              onPress={() => {
                setTyped('')
                input.current?.focus()
              }}
            />
          )}
        </form>
        <p role="status" className="visually-hidden">
          {found && countResults(found, lines.length)}
        </p>
        <div ref={results} className={styles.results}>
          {!words && (
            <EmptyState icon={Search} title="Search everything you own">
              Films, shows, songs, books, the people who made them, and the lines that are spoken in them.
            </EmptyState>
          )}
          <Suspense>{found && !type && <ByIntent wish={words} asked={ask} />}</Suspense>
          {words &&
            !found &&
            (query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />)}
          {found?.groups.length === 0 && lines.length === 0 && isSettled && !ask && (
            <EmptyState icon={SearchX} title={`Nothing found for “${words}”`}>
              Check the spelling, or try fewer words.
            </EmptyState>
          )}
          {found && <Results found={found} q={q} type={type} />}
          {found && <SpokenLines lines={lines} />}
        </div>
      </Page>
    </search>
  )
}

function resultLinks(results: HTMLElement | null): HTMLElement[] {
  return [...(results?.querySelectorAll<HTMLElement>('li a') ?? [])]
}

/** The text in the box. It reaches the address after a pause, and follows the address on Back. */
function useTypedQuery(q: string) {
  const navigate = useNavigate()
  const [typed, setTyped] = useState(q)
  const sent = useRef(q)

  useEffect(() => {
    if (q === sent.current) return
    sent.current = q
    setTyped(q)
  }, [q])

  useEffect(() => {
    const timer = setTimeout(() => {
      if (typed === sent.current) return
      sent.current = typed
      void navigate({ to: '/search', search: { q: typed }, replace: true })
    }, typingPauseMs)
    return () => clearTimeout(timer)
  }, [typed, navigate])

  return [typed, setTyped] as const
}
