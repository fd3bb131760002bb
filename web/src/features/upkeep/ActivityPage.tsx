import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { CircleHelp, CirclePlus, PencilLine, ScrollText, SearchX, Server, TriangleAlert } from 'lucide-react'
import { Fragment } from 'react'
import { oneOf, text } from '../../address'
import { Chips } from '../../ui/Chips'
import { Field } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { activityQuery, type Entry } from './queries'
import { type Look, Row, Rows } from './Rows'
import styles from './Upkeep.module.css'
import { useFilter } from './useFilter'
import { formatDay, formatTime } from './words'

const categories: Record<Entry['category'], Look & { name: string }> = {
  added: { name: 'Added', icon: CirclePlus, tone: 'good' },
  changed: { name: 'Changed', icon: PencilLine },
  review: { name: 'Review', icon: CircleHelp },
  problem: { name: 'Problems', icon: TriangleAlert, tone: 'bad' },
  system: { name: 'Server', icon: Server, tone: 'quiet' },
}
const ids = Object.keys(categories) as Entry['category'][]
const options = [{ id: 'all', name: 'All' }, ...ids.map((id) => ({ id, name: categories[id].name }))]

export function ActivityPage() {
  useDocumentTitle('Activity')
  const [search, change] = useFilter()
  const filter = { category: oneOf(search.category, ids), q: text(search.q) }
  const query = useInfiniteQuery(activityQuery(filter))
  const empty =
    filter.category || filter.q ? (
      <EmptyState icon={SearchX} title="Nothing matches">
        The log goes back 90 days.
      </EmptyState>
    ) : (
      <EmptyState icon={ScrollText} title="Nothing yet">
        What Alcove adds, changes or fails at is listed here for 90 days.
      </EmptyState>
    )
  return (
    <Section title="Activity">
      <Field
        label="Search the log"
        type="search"
        maxLength={200}
        defaultValue={filter.q}
        onChange={(q) => change({ q: q || undefined })}
      />
      <Chips
        label="Kind of activity"
        options={options}
        selected={[filter.category ?? 'all']}
        onChange={([category]) => change({ category: oneOf(category, ids) })}
      />
      <PagedList query={query} empty={empty}>
        {(entries) =>
          byDay(entries).map(([day, own]) => (
            <Fragment key={day}>
              <h3 className={styles.day}>{day}</h3>
              <Rows label={day}>
                {own.map((entry) => (
                  <EntryRow key={entry.number} entry={entry} />
                ))}
              </Rows>
            </Fragment>
          ))
        }
      </PagedList>
    </Section>
  )
}

function byDay(entries: Entry[]): [string, Entry[]][] {
  const days = new Map<string, Entry[]>()
  for (const entry of entries) {
    const day = formatDay(entry.occurred_at)
    days.set(day, [...(days.get(day) ?? []), entry])
  }
  return [...days]
}

function EntryRow({ entry }: { entry: Entry }) {
  const { headline, detail, by, work_id: workId, occurred_at: at } = entry
  const { icon, tone } = categories[entry.category]
  return (
    <Row icon={icon} tone={tone} aside={<time dateTime={at}>{formatTime(at)}</time>}>
      <strong dir="auto">
        {workId ? (
          <Link to="/titles/$workId" params={{ workId }}>
            {headline}
          </Link>
        ) : (
          headline
        )}
      </strong>
      {(detail || by) && (
        <small>
          {detail} {by && `By ${by}.`}
        </small>
      )}
    </Row>
  )
}
