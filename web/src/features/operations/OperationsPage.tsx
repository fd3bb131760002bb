import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { CircleCheck } from 'lucide-react'
import { scanQuery } from '../../api/queries'
import { classes } from '../../ui/classes'
import { formatCount } from '../../ui/format'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Note, Statement } from '../../ui/Panel'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { foldersQuery } from '../scan/queries'
import { ScanProgress } from '../scan/ScanProgress'
import settings from '../scan/Settings.module.css'
import { OperationRow } from './OperationCard'
import { type Operation, openStates, operationsQuery } from './queries'

export function OperationsPage() {
  useDocumentTitle('Operations')
  const open = useInfiniteQuery(operationsQuery(openStates, 50))
  const failed = useInfiniteQuery(operationsQuery(['failed'], 10))
  const ended = useInfiniteQuery(operationsQuery(['done', 'cancelled'], 10))
  const scanning = useQuery(scanQuery).data?.running
  const problems = useQuery(foldersQuery).data?.reduce((sum, folder) => sum + folder.problem_count, 0) ?? 0
  const isShown = (query: typeof failed) => query.isError || Boolean(query.data?.pages[0]?.items.length)

  return (
    <>
      <Section title="Operations">
        <p className={settings.lead}>
          Long work on your files. It carries on when you close this page, and after a restart.
        </p>
        {scanning && <ScanProgress />}
        <PagedList
          query={open}
          empty={
            !scanning && (
              <Statement icon={CircleCheck} title="Nothing is running or waiting" level={3}>
                <Note>Organising, importing, writing tags and deleting show here as they happen.</Note>
              </Statement>
            )
          }
        >
          {/* In the order in which they will run. */}
          {(operations) => <Rows operations={operations.toReversed()} />}
        </PagedList>
        {problems > 0 && (
          <Note>
            Scans could not read{' '}
            <Link to="/settings/problems" className={settings.link}>
              {formatCount(problems, 'file')}
            </Link>
            .
          </Note>
        )}
      </Section>
      {Object.entries({ Failed: failed, Finished: ended }).map(
        ([title, query]) =>
          isShown(query) && (
            <Section key={title} title={title}>
              <PagedList query={query} empty={null}>
                {(operations) => <Rows operations={operations} />}
              </PagedList>
            </Section>
          ),
      )}
    </>
  )
}

function Rows({ operations }: { operations: Operation[] }) {
  return (
    <ul className={classes(settings.card, settings.list)}>
      {operations.map((operation) => (
        <OperationRow key={operation.id} operation={operation} />
      ))}
    </ul>
  )
}
