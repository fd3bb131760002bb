import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { CircleMinus, TriangleAlert } from 'lucide-react'
import { formatAgo, formatDuration, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Fold, Note, Panel } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Row, Rows } from '../upkeep/Rows'
import styles from './LocalAI.module.css'
import { troublesQuery, usageQuery } from './queries'

export function Usage() {
  const { data, error, refetch } = useQuery(usageQuery)
  const troubles = data?.items.reduce((sum, { requests, succeeded }) => sum + requests - succeeded, 0) ?? 0
  return (
    <Section title="Usage">
      <Note>The last 30 days, with the pages that Tesseract has read. No question or answer is kept.</Note>
      {!data && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />)}
      {data?.items.length === 0 && <Note>Nothing has been asked.</Note>}
      {data && data.items.length > 0 && (
        <Panel>
          <table className={styles.usage}>
            <thead>
              <tr>
                <th scope="col">Asked by</th>
                <th scope="col">Requests</th>
                <th scope="col">Answered</th>
                <th scope="col">Time</th>
              </tr>
            </thead>
            <tbody>
              {data.items.map(
                ({ caller_kind, caller_id, caller_name, requests, succeeded, busy_seconds }) => (
                  <tr key={`${caller_kind} ${caller_id}`}>
                    <th scope="row">{caller_name}</th>
                    <td>{requests.toLocaleString('en-GB')}</td>
                    <td>{succeeded.toLocaleString('en-GB')}</td>
                    <td>
                      {busy_seconds < 60 ? `${busy_seconds.toFixed(1)} s` : formatDuration(busy_seconds)}
                    </td>
                  </tr>
                ),
              )}
            </tbody>
          </table>
        </Panel>
      )}
      {troubles > 0 && (
        <Fold title="What went unanswered">
          <Troubles count={troubles} />
        </Fold>
      )}
    </Section>
  )
}

function Troubles({ count }: { count: number }) {
  return (
    <PagedList query={useInfiniteQuery(troublesQuery(count))} empty={null}>
      {(requests) => (
        <Rows label="Unanswered requests">
          {requests.map(({ id, outcome, message, caller_name, started_at }) => (
            <Row
              key={id}
              icon={outcome === 'cancelled' ? CircleMinus : TriangleAlert}
              tone={outcome === 'cancelled' ? 'quiet' : 'bad'}
            >
              {message}
              <small>{joinFacts(caller_name, formatAgo(started_at))}</small>
            </Row>
          ))}
        </Rows>
      )}
    </PagedList>
  )
}
