import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useSearch } from '@tanstack/react-router'
import { History, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { byCursor } from '../../api/queries'
import type { Activity } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { areas } from '../../catalog/areas'
import { countOf } from '../../catalog/words'
import { Button } from '../../ui/Button'
import { Chips } from '../../ui/Chips'
import { Dialog } from '../../ui/Dialog'
import { Remark } from '../../ui/Entries'
import { ChoiceField, FormError } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatCount, formatDuration, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useAnnounce } from '../../ui/Toasts'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { byDay, type Day } from './days'
import styles from './Personal.module.css'

const verbs = { watch: 'Watched', listen: 'Listened', read: 'Read', my_list: 'Added to My list' }
const kinds = [
  { id: 'all', name: 'All' },
  { id: 'watch', name: verbs.watch },
  { id: 'listen', name: verbs.listen },
  { id: 'read', name: verbs.read },
  { id: 'my_list', name: 'My list' },
] as const

export function ActivityPage() {
  useDocumentTitle('Activity')
  const { kind } = useSearch({ from: '/signed-in/shell/you/activity' })
  const navigate = useNavigate()
  const { isAdministrator } = useSession()
  const [deleting, setDeleting] = useState(false)
  const query = useInfiniteQuery({
    queryKey: keys.activity(kind ?? 'all'),
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/activity', { params: { query: { kind, cursor } }, signal })),
    ...byCursor,
    placeholderData: keepPreviousData,
  })
  const entries = query.data?.pages.flatMap(({ items }) => items)
  if (!entries) return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />

  return (
    <div className={styles.column}>
      <Totals />
      <div className={styles.toolbar}>
        <Chips
          label="Kind"
          options={kinds}
          selected={[kind ?? 'all']}
          onChange={([next]) =>
            navigate({
              to: '/you/activity',
              search: { kind: next === 'all' ? undefined : next },
              resetScroll: false,
            })
          }
        />
        {isAdministrator && entries.length > 0 && (
          <Button size="small" variant="ghost" icon={Trash2} onPress={() => setDeleting(true)}>
            Delete history…
          </Button>
        )}
      </div>
      {entries.length === 0 && (
        <EmptyState icon={History} title="Nothing here yet">
          What you watch, listen to and read is listed here. Nobody else sees it.
        </EmptyState>
      )}
      {byDay(entries).map(({ name, runs }) => (
        <Section key={name} title={name}>
          <ul className={styles.card}>
            {runs.map((run) => (
              <li key={run[0].id}>
                {run.length > 1 ? <MusicSession songs={run} /> : <Sitting entry={run[0]} />}
              </li>
            ))}
          </ul>
        </Section>
      ))}
      <FormError error={query.error} />
      {query.hasNextPage && (
        <Button isPending={query.isFetchingNextPage} onPress={() => query.fetchNextPage()}>
          Show more
        </Button>
      )}
      {deleting && <DeleteHistory onClose={() => setDeleting(false)} />}
    </div>
  )
}

function Totals() {
  const { data } = useQuery({
    queryKey: keys.activity('summary'),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/activity/summary', { signal })),
  })
  return (
    <Section title="The last 30 days">
      <dl className={styles.totals}>
        {(['watch', 'listen', 'read'] as const).map((area) => {
          const { seconds = 0, finished = 0, days = 0 } = data?.[area] ?? {}
          const Icon = areas[area].icon
          return (
            <div key={area} className={styles.card}>
              <dt>
                <Icon size={16} /> {verbs[area]}
              </dt>
              <dd className={styles.total}>{seconds > 0 ? formatDuration(seconds) : '–'}</dd>
              <dd>
                {days > 0 &&
                  joinFacts(`on ${formatCount(days, 'day')}`, finished > 0 && `${finished} finished`)}
              </dd>
            </div>
          )
        })}
      </dl>
    </Section>
  )
}

function timeOf({ started_at }: Activity): string {
  return new Date(started_at).toLocaleTimeString(undefined, { timeStyle: 'short' })
}

function Cover({ entry }: { entry: Activity }) {
  return (
    <span className={styles.cover}>
      {entry.has_artwork && (
        <img alt="" loading="lazy" src={serverUrl(`stream/activity/${entry.id}/artwork`)} />
      )}
    </span>
  )
}

function Sitting({ entry }: { entry: Activity }) {
  const { work_id: workId, title, kind, played_seconds, finished, percent } = entry
  const reached = finished ? 'finished' : percent !== null && percent >= 1 && `to ${Math.round(percent)}%`
  return (
    <div className={styles.row}>
      <Cover entry={entry} />
      <span className={styles.lines}>
        {workId ? (
          <Link to="/titles/$workId" params={{ workId }}>
            {title}
          </Link>
        ) : (
          title
        )}
        <small>{joinFacts(entry.subtitle, entry.parent_title, !workId && 'no longer in the library')}</small>
        <small>
          {joinFacts(
            kind === 'my_list' ? verbs[kind] : `${verbs[kind]} ${formatDuration(played_seconds)}`,
            reached,
            entry.device,
          )}
        </small>
      </span>
      <small>{timeOf(entry)}</small>
    </div>
  )
}

function MusicSession({ songs }: { songs: Day['runs'][number] }) {
  const artists = [...new Set(songs.flatMap(({ subtitle }) => subtitle ?? []))]
  const seconds = songs.reduce((sum, song) => sum + song.played_seconds, 0)
  return (
    <details className={styles.session}>
      <summary className={styles.row}>
        <Cover entry={songs[0]} />
        <span className={styles.lines}>
          {countOf(songs.length, 'track')}
          <small>{artists.slice(0, 3).join(', ') + (artists.length > 3 ? ' and others' : '')}</small>
          <small>{joinFacts(`Listened ${formatDuration(seconds)}`, songs[0].device)}</small>
        </span>
        <small>{timeOf(songs.at(-1) ?? songs[0])}</small>
      </summary>
      {songs.map((song) => (
        <Sitting key={song.id} entry={song} />
      ))}
    </details>
  )
}

const ages = [
  { id: '365', name: 'Older than a year' },
  { id: '30', name: 'Older than 30 days' },
  { id: '0', name: 'All of it' },
] as const

function DeleteHistory({ onClose }: { onClose: () => void }) {
  const [days, setDays] = useState<(typeof ages)[number]['id']>('365')
  const announce = useAnnounce()
  const remove = useChange(
    async () => {
      // For all of it, a day ahead allows for a server whose clock differs.
      const before = new Date(Date.now() - (Number(days) || -1) * 86_400_000).toISOString()
      const { count } = await unwrap(api.DELETE('/api/v1/activity', { params: { query: { before } } }))
      announce(`Deleted ${formatCount(count, 'entry', 'entries')}.`)
    },
    { inForm: true },
  )
  return (
    <Dialog title="Delete your history?" role="alertdialog" onClose={onClose}>
      <Form
        action="Delete"
        danger
        change={remove}
        onCancel={onClose}
        onSubmit={() => remove.mutate(undefined, { onSuccess: onClose })}
      >
        <ChoiceField label="What to delete" value={days} options={ages} onChange={setDays} />
        <Remark>
          Those entries go for good. Your places, bookmarks, likes, ratings and play counts stay.
        </Remark>
      </Form>
    </Dialog>
  )
}
