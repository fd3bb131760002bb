import { useQuery } from '@tanstack/react-query'
import { MonitorSmartphone } from 'lucide-react'
import { api, unwrap } from '../../../api/client'
import { formatCount } from '../../../ui/format'
import { Statement } from '../../../ui/Panel'
import { Loading } from '../../../ui/Spinner'
import { ErrorState } from '../../../ui/States'
import { ConfirmButton } from '../ConfirmButton'
import { sessionsQuery } from '../queries'
import { Row, Rows } from '../Rows'
import { describeSession } from '../words'

export function Sessions() {
  const { data: sessions, error, refetch } = useQuery(sessionsQuery)
  if (!sessions) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const others = sessions.filter(({ current }) => !current).length
  return (
    <Statement
      icon={MonitorSmartphone}
      title="Where you are signed in"
      actions={
        others > 1 && (
          <ConfirmButton
            action="Sign out everywhere else"
            send={() => unwrap(api.DELETE('/api/v1/account/sessions'))}
          >
            {formatCount(others, 'other browser')} will have to sign in again, and your paired devices to pair
            again. Your app passwords stop working. You stay signed in here.
          </ConfirmButton>
        )
      }
    >
      <Rows label="Where you are signed in">
        {sessions.map((session) => (
          <Row
            key={session.id}
            name={session.current ? `${session.device} (this one)` : session.device}
            facts={describeSession(session)}
          >
            {!session.current && (
              <ConfirmButton
                action="Sign out"
                subject={`of ${session.device}`}
                send={() =>
                  unwrap(
                    api.DELETE('/api/v1/account/sessions/{id}', { params: { path: { id: session.id } } }),
                  )
                }
              >
                Whoever is using it will have to sign in again.
              </ConfirmButton>
            )}
          </Row>
        ))}
      </Rows>
    </Statement>
  )
}
