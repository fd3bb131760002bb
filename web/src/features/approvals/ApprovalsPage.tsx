import { useInfiniteQuery } from '@tanstack/react-query'
import { BadgeCheck } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { byCursor } from '../../api/queries'
import { formatDate, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Fold, Note } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Row, RowCard } from '../devices/Rows'
import { StatementText } from './StatementText'

export function ApprovalsPage() {
  useDocumentTitle('Approvals')
  const approvals = useInfiniteQuery({
    queryKey: ['approvals'],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET('/api/v1/approvals', { params: { query: { cursor } } })),
    ...byCursor,
    staleTime: 0,
  })
  return (
    <Section title="Approvals">
      <Note>
        Who agreed to each key, webhook, channel and plugin, and to what. A record is never changed or
        removed.
      </Note>
      <PagedList
        query={approvals}
        empty={
          <EmptyState icon={BadgeCheck} title="Nothing has been approved">
            A record is made when someone makes a key, adds a webhook or a channel, or switches a plugin on.
          </EmptyState>
        }
      >
        {(records) => (
          <RowCard>
            {records.map(({ id, statement, approved_by, approved_at }) => (
              <Row
                key={id}
                picture={<BadgeCheck size={20} />}
                title={statement.title}
                facts={joinFacts(statement.kind_label, approved_by, formatDate(approved_at))}
              >
                <Fold title="What was approved">
                  <StatementText statement={statement} />
                </Fold>
              </Row>
            ))}
          </RowCard>
        )}
      </PagedList>
    </Section>
  )
}
