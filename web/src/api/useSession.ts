import { useQuery } from '@tanstack/react-query'
import { sessionQuery } from './queries'

export function useSession() {
  const session = useQuery(sessionQuery).data ?? null
  return {
    session,
    /** Not while the admin PIN is waited for, since the server would refuse. */
    isAdministrator: session?.role === 'administrator' && !session.admin_locked,
    mayCurate: Boolean(session && session.role !== 'consumer'),
  }
}
