import { useQuery } from '@tanstack/react-query'
import { sessionQuery } from './queries'

export function useSession() {
  const session = useQuery(sessionQuery).data ?? null
  return {
    session,
    isAdministrator: session?.role === 'administrator',
    mayCurate: Boolean(session && session.role !== 'consumer'),
  }
}
