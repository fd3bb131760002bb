import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Check, Info, SkipForward, X } from 'lucide-react'
import type { Schemas } from '../../api/types'
import { formatAgo, formatCount, joinFacts } from '../../ui/format'
import { PagedList } from '../../ui/PagedList'
import { Note } from '../../ui/Panel'
import styles from './Plugins.module.css'

type Activity = Schemas['LoggedActivity']

const kinds = {
  run: { icon: Check, name: 'Done' },
  failure: { icon: X, name: 'Failed' },
  skipped: { icon: SkipForward, name: 'Skipped' },
  note: { icon: Info, name: 'Note' },
}

/** What a plugin or a provider has done, newest first. */
export function ActivityList({
  query,
}: {
  query: UseInfiniteQueryResult<InfiniteData<{ items: Activity[] }>>
}) {
  return (
    <PagedList query={query} empty={<Note>Nothing yet.</Note>}>
      {(lines) => (
        <ul className={styles.activity}>
          {lines.map((line) => (
            <Line key={line.id} line={line} />
          ))}
        </ul>
      )}
    </PagedList>
  )
}

function Line({ line }: { line: Activity }) {
  const { icon: Icon, name } = kinds[line.kind]
  return (
    <li data-kind={line.kind}>
      <Icon size={16} role="img" aria-label={name} />
      <div>
        <p dir="auto">{line.summary}</p>
        {line.detail && <code>{line.detail}</code>}
        <small>
          {line.work_id && (
            <>
              <Link to="/titles/$workId" params={{ workId: line.work_id }}>
                {line.work_title}
              </Link>
              {' · '}
            </>
          )}
          {joinFacts(
            line.items_changed > (line.work_id ? 1 : 0) &&
              `${formatCount(line.items_changed, 'title')} changed`,
            formatAgo(line.occurred_at),
          )}
        </small>
      </div>
    </li>
  )
}
