import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { CircleCheck, Search } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { titleLink } from '../../catalog/Cards'
import { typeNames } from '../../catalog/words'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { Button } from '../../ui/Button'
import { formatDuration, joinFacts } from '../../ui/format'
import { PagedList } from '../../ui/PagedList'
import { Actions, Note } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { useAnnounce } from '../../ui/Toasts'
import { Candidates } from './Candidates'
import { MatchSearch } from './MatchSearch'
import { reviewsQuery } from './queries'
import styles from './Review.module.css'
import { useLookupsOff } from './useLookupsOff'

const wordings = {
  uncertain_match: {
    question: 'Is it one of these?',
    why: 'Alcove is not sure enough to choose. What differs from your copy is highlighted.',
    ifNone: 'It is then kept as it is.',
    picked: 'is matched',
    declined: 'is kept as it is',
  },
  uncertain_identity: {
    question: 'Which story is this?',
    why: 'Your answer links it to its Series, its adaptations and its Universe.',
    ifNone: 'It then keeps its details, and is not linked.',
    picked: 'is being linked',
    declined: 'is left unlinked',
  },
  series_tie: {
    question: 'Which Series does it belong in?',
    why: 'More than one Series lists it, and it can stand on one shelf only.',
    ifNone: 'It then keeps any Series that its file or its match gives.',
    picked: 'is going into that Series',
    declined: 'goes into none of those',
  },
}

export function Reviews() {
  return (
    <PagedList
      query={useInfiniteQuery(reviewsQuery)}
      empty={
        <EmptyState icon={CircleCheck} title="Nothing needs review">
          When a lookup or a plugin is not sure of a title, it asks you here.
        </EmptyState>
      }
    >
      {(reviews) => reviews.map((review) => <Review key={review.id} review={review} />)}
    </PagedList>
  )
}

function Review({ review: { id, work, reason, candidates, file_name } }: { review: Schemas['Review'] }) {
  const { question, why, ifNone, picked, declined } = wordings[reason]
  const [searching, setSearching] = useState(false)
  const announce = useAnnounce()
  const isOff = useLookupsOff()
  const resolve = useChange(async (candidate: Schemas['Candidate'] | undefined) => {
    const body = { provider: candidate?.provider, key: candidate?.key }
    await unwrap(api.POST('/api/v1/reviews/{id}/resolution', { params: { path: { id } }, body }))
    announce(`${work.title} ${candidate ? picked : declined}.`)
  })
  return (
    <article aria-label={work.title} className={styles.review}>
      <div className={styles.owned}>
        <Artwork id={work.artwork_id} shape={shapeOf(work.type)} className={styles.cover} />
        <div>
          <p className={styles.eyebrow}>Your {typeNames[work.type].one.toLowerCase()}</p>
          <h2>
            <Link {...titleLink(work)}>{work.title}</Link>
          </h2>
          <p>{work.creators.join(', ')}</p>
          <p>{joinFacts(work.year, work.duration_seconds && formatDuration(work.duration_seconds))}</p>
          <Note>{file_name}</Note>
        </div>
      </div>
      <div className={styles.question}>
        <div>
          <h3>{question}</h3>
          <Note>{why}</Note>
          <Candidates
            candidates={candidates}
            work={reason === 'series_tie' ? undefined : work}
            pending={resolve.isPending ? resolve.variables : undefined}
            isDisabled={isOff && reason === 'uncertain_match'}
            onPick={(candidate) => resolve.mutate(candidate)}
          />
        </div>
        <Actions>
          {!isOff && reason === 'uncertain_match' && (
            <Button size="small" icon={Search} onPress={() => setSearching(true)}>
              Search for another
            </Button>
          )}
          <Button
            size="small"
            variant="ghost"
            isPending={resolve.isPending && !resolve.variables}
            onPress={() => resolve.mutate(undefined)}
          >
            None of these
          </Button>
          <Note>{ifNone}</Note>
        </Actions>
      </div>
      {searching && <MatchSearch work={work} onClose={() => setSearching(false)} />}
    </article>
  )
}
