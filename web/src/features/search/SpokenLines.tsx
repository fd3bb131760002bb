import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Play } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Schemas } from '../../api/types'
import { episodeCode } from '../../catalog/words'
import { Artwork } from '../../ui/Artwork'
import { formatClock, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import styles from './SearchPage.module.css'

/** Playing starts this long before a line, so that its first word is not lost. */
const leadSeconds = 1
const leastLetters = 2

export function useSpokenLines(q: string) {
  const enabled = q.length >= leastLetters
  const { data, isLoading, isPlaceholderData } = useQuery({
    queryKey: keys.search({ lines: q }),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/search/lines', { params: { query: { q } }, signal })),
    enabled,
    placeholderData: keepPreviousData,
  })
  return { lines: (enabled && data?.items) || [], isSettled: !enabled || !(isLoading || isPlaceholderData) }
}

/** Lines of subtitles, each of which plays its title from there. */
export function SpokenLines({ lines }: { lines: Schemas['SpokenLine'][] }) {
  if (lines.length === 0) return null
  return (
    <Section title="Spoken lines">
      <ul className={styles.lines}>
        {lines.map(({ work, edition_id, text, start_seconds }) => (
          <li key={`${work.id} ${start_seconds}`}>
            <Link
              to="/play/$workId"
              params={{ workId: work.id }}
              search={{ edition: edition_id, at: Math.max(0, start_seconds - leadSeconds) }}
            >
              <Artwork id={work.backdrop_id ?? work.artwork_id} shape="wide" />
              <span>
                <span className={styles.said}>{text}</span>{' '}
                <small>
                  <Play fill="currentColor" />
                  {joinFacts(
                    formatClock(start_seconds),
                    work.show?.title,
                    work.show && episodeCode(work),
                    work.title,
                  )}
                </small>
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  )
}
