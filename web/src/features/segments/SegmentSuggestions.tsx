import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { CircleCheck, Play } from 'lucide-react'
import type { Schemas } from '../../api/types'
import { titleLink } from '../../catalog/Cards'
import { episodeCode } from '../../catalog/words'
import { Artwork } from '../../ui/Artwork'
import { Button, buttonClass } from '../../ui/Button'
import { formatClock, joinFacts } from '../../ui/format'
import { PagedList } from '../../ui/PagedList'
import { Actions, Note } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import review from '../identify/Review.module.css'
import { suggestionsQuery, useAccept, useRemove } from './queries'
import styles from './Segments.module.css'
import { kindWords, originOf } from './words'

/** The segments that plugins are not sure of. */
export function SegmentSuggestions() {
  return (
    <PagedList
      query={useInfiniteQuery(suggestionsQuery)}
      empty={
        <EmptyState icon={CircleCheck} title="No parts to review">
          When a plugin is not sure of an intro, the credits or an advert break, it asks you here.
        </EmptyState>
      }
    >
      {(suggestions) => (
        <>
          <Note>
            These get a Skip button once you accept them. One that you dismiss is not suggested again.
          </Note>
          <ul className={review.rows}>
            {suggestions.map((suggestion) => (
              <Suggestion key={suggestion.id} suggestion={suggestion} />
            ))}
          </ul>
        </>
      )}
    </PagedList>
  )
}

function Suggestion({ suggestion }: { suggestion: Schemas['SegmentSuggestion'] }) {
  const { id, kind, work, edition_id, position_seconds: from, start_seconds, end_seconds } = suggestion
  const accept = useAccept()
  const dismiss = useRemove()
  return (
    <li>
      <Artwork id={work.backdrop_id ?? work.artwork_id} shape="wide" className={styles.still} />
      <div className={review.words}>
        <h2>
          <Link {...titleLink(work)}>
            {joinFacts(work.show?.title, work.show && episodeCode(work), work.title)}
          </Link>
        </h2>
        <p>
          {kindWords[kind].name} from {formatClock(from)} until{' '}
          {formatClock(from - start_seconds + end_seconds)}
        </p>
        <Note>{originOf(suggestion)}</Note>
      </div>
      <Actions>
        <Link
          to="/play/$workId"
          params={{ workId: work.id }}
          search={{ edition: edition_id, at: from }}
          className={buttonClass({ size: 'small', variant: 'ghost' })}
        >
          <Play /> Watch
        </Link>
        <Button size="small" variant="ghost" isPending={dismiss.isPending} onPress={() => dismiss.mutate(id)}>
          Dismiss
        </Button>
        <Button size="small" isPending={accept.isPending} onPress={() => accept.mutate(id)}>
          Accept
        </Button>
      </Actions>
    </li>
  )
}
