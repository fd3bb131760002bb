import { useInfiniteQuery } from '@tanstack/react-query'
import { CircleMinus, CirclePlus, Database, PencilLine } from 'lucide-react'
import { text } from '../../address'
import { Field } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Note } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { type Write, writesQuery } from './queries'
import { type Look, Row, Rows } from './Rows'
import styles from './Upkeep.module.css'
import { useFilter } from './useFilter'
import { describeChanges, formatMoment } from './words'

const operations: Record<Write['operation'], [words: string, look: Look]> = {
  INSERT: ['Inserted into', { icon: CirclePlus, tone: 'good' }],
  UPDATE: ['Updated in', { icon: PencilLine }],
  DELETE: ['Deleted from', { icon: CircleMinus, tone: 'bad' }],
}

/** The one screen that speaks of tables and ids, since it is for finding a fault in them. */
export function WritesPage() {
  useDocumentTitle('Traced writes')
  const [search, change] = useFilter()
  const q = text(search.q)
  const query = useInfiniteQuery(writesQuery(q))
  return (
    <Section title="Traced writes">
      <Note>Secrets, the Vault, Personal Spaces and what people watch or read are never traced.</Note>
      <Field
        label="A table, an id or any text in a row"
        type="search"
        maxLength={200}
        defaultValue={q}
        onChange={(typed) => change({ q: typed || undefined })}
      />
      <PagedList
        query={query}
        empty={
          <EmptyState icon={Database} title={q ? 'Nothing matches' : 'Nothing has been traced'}>
            Writes are logged while Alcove runs with --trace-writes, and kept for a week.
          </EmptyState>
        }
      >
        {(writes) => (
          <Rows label="Writes">
            {writes.map((write) => (
              <WriteRow key={write.number} write={write} />
            ))}
          </Rows>
        )}
      </PagedList>
    </Section>
  )
}

function WriteRow({ write }: { write: Write }) {
  const [words, look] = operations[write.operation]
  return (
    <Row {...look}>
      <strong>
        {words} {write.table}
      </strong>
      <small>
        {write.row}, {formatMoment(write.written_at)}
      </small>
      <pre className={styles.code}>
        {describeChanges(write)
          .map((parts) => parts.join(': '))
          .join('\n')}
      </pre>
    </Row>
  )
}
