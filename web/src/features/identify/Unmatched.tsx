import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { CircleCheck, RefreshCw } from 'lucide-react'
import { useEffect, useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { titleLink } from '../../catalog/Cards'
import { typeNames } from '../../catalog/words'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { Button, buttonClass } from '../../ui/Button'
import { joinFacts } from '../../ui/format'
import { PagedList } from '../../ui/PagedList'
import { Actions, Note } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { useAnnounce } from '../../ui/Toasts'
import { MatchSearch } from './MatchSearch'
import { keepAsIs, lookUpAgain } from './matching'
import { unmatchedQuery } from './queries'
import styles from './Review.module.css'
import { useLookupsOff } from './useLookupsOff'
import { describeTries } from './words'

const reasons = {
  no_match: 'No catalogue knows it.',
  no_identity: 'Nothing in the file or its name says what it is.',
  no_youtube_id: 'Its name has no YouTube id.',
  kept_as_is: '',
}

export function Unmatched({ kept, count }: { kept: boolean; count: number | undefined }) {
  const query = useInfiniteQuery(unmatchedQuery(kept))
  const { refetch } = query
  // A lookup that finds nothing sends no event, so the list follows the count, which is polled.
  useEffect(() => {
    if (count !== undefined) void refetch({ cancelRefetch: false })
  }, [count, refetch])
  const announce = useAnnounce()
  const isOff = useLookupsOff()
  const retry = useChange(() => unwrap(api.POST('/api/v1/lookups/retry')))

  const empty = kept ? (
    <EmptyState icon={CircleCheck} title="Nothing is kept as is">
      A title that you tell Alcove to stop looking up is listed here.
    </EmptyState>
  ) : (
    <EmptyState icon={CircleCheck} title="Nothing is unmatched">
      Titles that no catalogue knows, and files that say nothing of themselves, are listed here.
    </EmptyState>
  )
  return (
    <PagedList query={query} empty={empty}>
      {(items) => (
        <>
          <div className={styles.lead}>
            <Note>
              {kept
                ? 'These show what their own files say, and are not looked up.'
                : `These still play and open. ${isOff ? 'Keep' : 'Find a match, or keep'} one as it is and Alcove stops asking.`}
            </Note>
            {!isOff && items.some(({ reason }) => reason === 'no_match') && (
              <Button
                size="small"
                icon={RefreshCw}
                isPending={retry.isPending}
                onPress={() => retry.submit(undefined, () => announce('Looking them up again.'))}
              >
                Retry all
              </Button>
            )}
          </div>
          <ul aria-label={kept ? 'Kept as is' : 'Unmatched'} className={styles.rows}>
            {items.map((item) => (
              <Row key={item.work.id} item={item} isOff={isOff} />
            ))}
          </ul>
        </>
      )}
    </PagedList>
  )
}

function Row({ item, isOff }: { item: Schemas['Unmatched']; isOff: boolean }) {
  const { work, reason } = item
  const [searching, setSearching] = useState(false)
  const announce = useAnnounce()
  const keep = useChange(() => keepAsIs(work.id).then(() => announce(`${work.title} is kept as it is.`)))
  const ask = useChange(() => lookUpAgain(work.id).then(() => announce(`Looking ${work.title} up again.`)))
  const isNamed = reason === 'no_match' || reason === 'kept_as_is'
  // A song is matched with its album, so one without must be given an album first.
  const isSong = work.type === 'track'

  return (
    <li>
      <Artwork id={work.artwork_id} shape={shapeOf(work.type)} size="tiny" className={styles.thumb} />
      <div className={styles.words}>
        <h2>
          <Link {...titleLink(work)}>{work.title}</Link>
        </h2>
        <Note>{joinFacts(typeNames[work.type].one, work.creators.join(', '), item.file_name)}</Note>
        <Note>
          {reasons[reason]}{' '}
          {reason === 'no_match' && describeTries(isOff ? { ...item, next_retry_at: null } : item)}
        </Note>
        {item.last_error && <Note warning>{item.last_error}</Note>}
      </div>
      <Actions>
        {!isOff && !isSong && reason !== 'no_youtube_id' && (
          <Button size="small" onPress={() => setSearching(true)}>
            Find a match
          </Button>
        )}
        {!isNamed && (
          <Link
            to="/titles/$workId/edit"
            params={{ workId: work.id }}
            search={{ part: isSong ? 'place' : undefined }}
            className={buttonClass({ size: 'small' })}
          >
            {isSong ? 'Put in an album' : 'Edit'}
          </Link>
        )}
        {!isSong && reason !== 'kept_as_is' && (
          <Button size="small" variant="ghost" isPending={keep.isPending} onPress={() => keep.mutate()}>
            Keep as is
          </Button>
        )}
        {!isOff && isNamed && (
          <Button size="small" variant="ghost" isPending={ask.isPending} onPress={() => ask.mutate()}>
            Ask again
          </Button>
        )}
      </Actions>
      {searching && <MatchSearch work={work} onClose={() => setSearching(false)} />}
    </li>
  )
}
