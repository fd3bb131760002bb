import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { HeartHandshake } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { serverUrl } from '../../api/urls'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { formatAgo, formatCount, joinFacts } from '../../ui/format'
import { PagedList } from '../../ui/PagedList'
import { Actions, Note } from '../../ui/Panel'
import styles from './Family.module.css'
import { byId, type Contribution, keyOf, touches, whileBusyMs } from './queries'
import { Reasons } from './Reasons'

const paging = {
  initialPageParam: undefined as string | undefined,
  getNextPageParam: (page: { next_cursor: string | null }) => page.next_cursor ?? undefined,
}

const isUnderWay = (c: Contribution) =>
  c.state === 'accepted' && c.arrived_count + c.failures.length < c.item_count

/** The way to what one has sent and what waits for one's review. It shows once there is any. */
export function Contributions() {
  const [isOpen, setIsOpen] = useState(false)
  const waiting = useQuery({
    queryKey: keyOf('reviews'),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/reviews', { signal })),
  }).data?.count
  const list = useInfiniteQuery({
    queryKey: keyOf('contributions'),
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/view/contributions', { params: { query: { cursor, limit: 20 } }, signal })),
    ...paging,
    refetchInterval: ({ state }) =>
      state.data?.pages.some(({ items }) => items.some(isUnderWay)) === true && whileBusyMs,
  })
  if (!list.data?.pages[0]?.items.length && !isOpen) return null
  return (
    <>
      <Button
        size="small"
        variant={waiting ? 'primary' : 'ghost'}
        icon={HeartHandshake}
        onPress={() => setIsOpen(true)}
      >
        {waiting ? `Contributions · ${waiting} waiting` : 'Contributions'}
      </Button>
      {isOpen && (
        <Dialog title="Contributions" wide onClose={() => setIsOpen(false)}>
          <PagedList query={list} empty={<Note>Nothing has been sent to the Shared Library.</Note>}>
            {(items) => (
              <ul className={styles.cards}>
                {items.map((contribution) => (
                  <Card key={contribution.id} contribution={contribution} />
                ))}
              </ul>
            )}
          </PagedList>
        </Dialog>
      )}
    </>
  )
}

const eventWords = {
  submitted: 'Sent',
  cancelled: 'Taken back',
  accepted: 'Accepted',
  declined: 'Declined',
  finished: 'Finished',
}

function standing(c: Contribution) {
  if (c.state === 'pending') return 'Waiting for review'
  if (c.state !== 'accepted') return eventWords[c.state]
  return isUnderWay(c) ? `Copying: ${c.arrived_count} so far` : `${c.arrived_count} in the Shared Library`
}

function Card({ contribution: c }: { contribution: Contribution }) {
  const [note, setNote] = useState('')
  const cancel = useChange(
    () => unwrap(api.POST('/api/v1/view/contributions/{id}/cancellation', byId(c.id))),
    { touches },
  )
  // A decision changes the notices too.
  const decide = useChange(
    (accept: boolean) =>
      unwrap(
        api.POST('/api/v1/view/contributions/{id}/decision', {
          ...byId(c.id),
          body: { accept, note, revision: c.revision },
        }),
      ),
    { touches: [] },
  )
  return (
    <li>
      <h3>
        {formatCount(c.item_count, 'item')} from {c.mine ? 'you' : c.contributor}
      </h3>
      <p role="status">{standing(c)}</p>
      {c.note && <p dir="auto">“{c.note}”</p>}
      {c.state === 'pending' && <Submitted contribution={c} />}
      <Reasons label="Did not arrive" reasons={c.failures} />
      <ol aria-label="What has happened" className={styles.lines}>
        {c.events.map(({ type, by, at, note }) => (
          <li key={type}>
            {joinFacts(
              by ? `${eventWords[type]} by ${by}` : eventWords[type],
              formatAgo(at),
              note && `“${note}”`,
            )}
          </li>
        ))}
      </ol>
      {c.reviewable && !c.mine && <Field label="Reply" value={note} onChange={setNote} maxLength={1000} />}
      {c.state === 'pending' && (
        <Actions>
          {c.reviewable && (
            <Button variant="primary" isPending={decide.isPending} onPress={() => decide.mutate(true)}>
              Accept
            </Button>
          )}
          {c.mine ? (
            <Button isPending={cancel.isPending} onPress={() => cancel.mutate()}>
              Take back
            </Button>
          ) : (
            <Button isDisabled={decide.isPending} onPress={() => decide.mutate(false)}>
              Decline
            </Button>
          )}
        </Actions>
      )}
    </li>
  )
}

function Submitted({ contribution: { id, mine } }: { contribution: Contribution }) {
  const query = useInfiniteQuery({
    queryKey: keyOf('submitted', id),
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET('/api/v1/view/contributions/{id}/items', {
          params: { path: { id }, query: { cursor, limit: 60 } },
          signal,
        }),
      ),
    ...paging,
  })
  const url = (item: string, rest: string) =>
    serverUrl(`stream/view/${mine ? 'items' : 'submitted'}/${item}/${rest}`)
  return (
    <PagedList query={query} empty={<Note>They have all been hidden or trashed since.</Note>}>
      {(items) => (
        <div className={styles.pictures}>
          {items.map((item) => (
            <a
              key={item.id}
              href={url(item.id, item.kind === 'personal_videos' ? 'original' : 'picture?size=large')}
              target="_blank"
              rel="noreferrer"
            >
              <img src={url(item.id, 'picture')} alt={item.file_name} loading="lazy" />
            </a>
          ))}
        </div>
      )}
    </PagedList>
  )
}
