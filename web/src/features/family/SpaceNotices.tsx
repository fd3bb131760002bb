import { useQuery } from '@tanstack/react-query'
import { ShieldAlert } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useSession } from '../../api/useSession'
import { Button } from '../../ui/Button'
import { formatDate } from '../../ui/format'
import { Note, Statement } from '../../ui/Panel'
import { textPreference, usePreference } from '../../ui/preference'
import { keyOf } from './queries'

function describe({ kind, by, at }: Schemas['SpaceNotice']): string {
  const what = {
    pin: `${by} changed your PIN`,
    invitation: `${by} made an invitation to sign in as you`,
    temporary_password: `${by} gave you a temporary password`,
    mailed_reset: 'Your password was reset by a mailed link',
    console_reset: 'Your password was reset on the server’s console',
  }[kind]
  return `${what} on ${formatDate(at)}, at ${new Date(at).toLocaleTimeString('en-GB', { timeStyle: 'short' })}.`
}

/** What could have let someone into one's Personal Space. */
export function SpaceNotices() {
  const profile = useSession().session?.profile.id
  return profile && <Unread key={profile} profile={profile} />
}

/** Only this browser remembers what was read, so whoever came in cannot put a notice away for its owner. */
function Unread({ profile }: { profile: string }) {
  const [lastRead, setLastRead] = usePreference(textPreference(`space-notices.${profile}`))
  const { data } = useQuery({
    queryKey: keyOf('space-notices'),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/space-notices', { signal })),
  })
  const unread = data?.items.filter(({ id }) => id > lastRead) ?? []
  const [latest] = unread
  if (!latest) return null
  return (
    <Statement
      icon={ShieldAlert}
      title="Someone else could have seen your photos"
      actions={
        <Button size="small" onPress={() => setLastRead(latest.id)}>
          I know about this
        </Button>
      }
    >
      {unread.map((notice) => (
        <p key={notice.id}>{describe(notice)}</p>
      ))}
      <Note>
        If you did not ask for that, change your password or PIN, and see whom your Galleries are shared with.
      </Note>
    </Statement>
  )
}
