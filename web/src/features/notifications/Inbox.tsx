import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Bell, BellDot, Mail, MailOpen } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, buttonClass, IconButton } from '../../ui/Button'
import { formatAgo, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { EmptyState } from '../../ui/States'
import { Row, Rows } from '../devices/Rows'
import styles from './Notifications.module.css'
import { inboxQuery } from './queries'
import { notificationsKey } from './unread'

/** Where each event is seen to. */
const places: Record<string, string> = {
  'backup.failed': '/settings/backups',
  'disk.low': '/settings/status',
  'task.failing': '/settings/tasks',
  'tool.missing': '/settings/tools',
  'channel.failed': '/settings/notifications/channels',
  'ingestion.failed': '/settings',
  'review.waiting': '/review',
  'organise.clashed': '/settings/organise',
}

export function Inbox() {
  const inbox = useQuery(inboxQuery)
  const newestUnread = inbox.data?.find(({ read }) => !read)
  const readAll = useChange(
    (through: string) => unwrap(api.POST('/api/v1/notifications/read', { body: { through } })),
    { touches: notificationsKey },
  )
  return (
    <Section
      title="Inbox"
      aside={
        newestUnread && (
          <Button size="small" onPress={() => readAll.mutate(newestUnread.updated_at)}>
            Mark all as read
          </Button>
        )
      }
    >
      <Rows
        query={inbox}
        empty={
          <EmptyState icon={Bell} title="Nothing to report">
            If a backup fails or a disk fills up, you will read of it here.
          </EmptyState>
        }
      >
        {(line) => <Line key={line.id} line={line} />}
      </Rows>
    </Section>
  )
}

function Line({
  line: { id, event, title, body, count, updated_at, read },
}: {
  line: Schemas['Notification']
}) {
  const mark = useChange(
    () =>
      unwrap(api.PATCH('/api/v1/notifications/{id}', { params: { path: { id } }, body: { read: !read } })),
    { touches: notificationsKey },
  )
  const place = places[event]
  return (
    <Row
      picture={read ? <Bell size={20} /> : <BellDot size={20} />}
      title={
        <>
          {title} {!read && <span className={styles.unread}>New</span>}
        </>
      }
      facts={joinFacts(formatAgo(updated_at), count > 1 && `${count.toLocaleString('en-GB')} times`)}
      actions={
        <>
          {place && (
            <Link to={place} aria-label={`Open: ${title}`} className={buttonClass({ size: 'small' })}>
              Open
            </Link>
          )}
          <IconButton
            icon={read ? Mail : MailOpen}
            size="small"
            label={`Mark as ${read ? 'unread' : 'read'}: ${title}`}
            onPress={() => mark.mutate()}
          />
        </>
      }
    >
      <p>{body}</p>
    </Row>
  )
}
