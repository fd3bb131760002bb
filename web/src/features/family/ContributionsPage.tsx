import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link, useParams } from '@tanstack/react-router'
import { HeartHandshake, Images } from 'lucide-react'
import { useMemo } from 'react'
import { api, unwrap } from '../../api/client'
import { MoreLink } from '../../ui/MoreLink'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Note } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Thumbnail } from '../photos/Thumbnail'
import { Timeline } from '../photos/Timeline'
import { ContributionCard } from './ContributionCard'
import styles from './Family.module.css'
import { byId, type Contribution, contributionsQuery, isUnderWay, keyOf, whileBusyMs } from './queries'
import { submittedFeed } from './submittedFeed'

const withdrawn = 'They have all been hidden or trashed since'

export function ContributionsPage() {
  useDocumentTitle('Contributions')
  const list = useInfiniteQuery({
    ...contributionsQuery,
    refetchInterval: ({ state }) =>
      state.data?.pages.some(({ items }) => items.some(isUnderWay)) === true && whileBusyMs,
  })
  const empty = (
    <EmptyState icon={HeartHandshake} title="Nothing has been sent yet">
      Select some of your photos, and choose Send to Shared Library.
    </EmptyState>
  )
  return (
    <Section title="Contributions">
      <PagedList query={list} empty={empty}>
        {(items) => (
          <ul className={styles.cards}>
            {items.map((contribution) => (
              <li key={contribution.id}>
                <ContributionCard contribution={contribution}>
                  {contribution.state === 'pending' && <Glimpse contribution={contribution} />}
                </ContributionCard>
              </li>
            ))}
          </ul>
        )}
      </PagedList>
    </Section>
  )
}

const glimpsed = 12

function Glimpse({ contribution: { id, mine, item_count: count } }: { contribution: Contribution }) {
  const { data, error, refetch } = useQuery({
    queryKey: keyOf('submitted', id, 'glimpse'),
    queryFn: ({ signal }) =>
      unwrap(
        api.GET('/api/v1/view/contributions/{id}/items', {
          params: { path: { id }, query: { limit: glimpsed } },
          signal,
        }),
      ),
  })
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  if (data.items.length === 0) return <Note>{withdrawn}.</Note>
  const feed = submittedFeed(id, mine)
  return (
    <Link to="/view/contributions/$contributionId" params={{ contributionId: id }} className={styles.glimpse}>
      <span className={styles.pictures}>
        {data.items.map((item) => (
          <span key={item.id} className={styles.picture}>
            <Thumbnail item={item} feed={feed} />
          </span>
        ))}
      </span>
      {count > glimpsed ? `Look at all ${count.toLocaleString('en-GB')}` : 'Look closer'}
    </Link>
  )
}

/** One contribution, with all of its pictures. */
export function ContributionPage() {
  useDocumentTitle('Contribution')
  const { contributionId: id = '' } = useParams({ strict: false })
  const { data, error, refetch } = useQuery({
    queryKey: keyOf('contribution', id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/contributions/{id}', { ...byId(id), signal })),
    refetchInterval: ({ state }) => state.data !== undefined && isUnderWay(state.data) && whileBusyMs,
  })
  const mine = data?.mine ?? false
  const feed = useMemo(() => submittedFeed(id, mine), [id, mine])
  if (error) return <ErrorState error={error} onRetry={refetch} />
  if (!data) return <Loading />
  return (
    <>
      <Section
        title="Contribution"
        aside={
          <MoreLink to="/view/contributions" activeOptions={{ exact: true }}>
            All contributions
          </MoreLink>
        }
      >
        <ContributionCard contribution={data} />
      </Section>
      {data.state === 'pending' && (
        <Timeline feed={feed} empty={<EmptyState icon={Images} title={withdrawn} />} />
      )}
    </>
  )
}
