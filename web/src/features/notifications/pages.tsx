import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { TabCount, Tabs, tabClass } from '../../ui/Tabs'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { Channels } from './Channels'
import { Inbox } from './Inbox'
import { refreshMs } from './queries'
import { Sending } from './Sending'
import { unreadQuery } from './unread'

function Frame({ children }: { children: ReactNode }) {
  useDocumentTitle('Notifications')
  const { data: unread } = useQuery({ ...unreadQuery, refetchInterval: refreshMs })
  return (
    <>
      <Tabs label="Notifications">
        <Link to="/settings/notifications" activeOptions={{ exact: true }} className={tabClass}>
          Inbox {unread ? <TabCount count={unread} /> : null}
        </Link>
        <Link to="/settings/notifications/channels" className={tabClass}>
          Channels
        </Link>
      </Tabs>
      {children}
    </>
  )
}

export function InboxPage() {
  return (
    <Frame>
      <Inbox />
    </Frame>
  )
}

export function ChannelsPage() {
  return (
    <Frame>
      <Channels />
      <Sending />
    </Frame>
  )
}
