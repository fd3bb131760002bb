import { useQuery } from '@tanstack/react-query'
import { useSession } from '../../api/useSession'
import { attentionQuery } from './queries'

/** False until it is known, and for anyone but a curator. It does not poll, since a player may stay open for hours. */
export function useLookupsOff(): boolean {
  const { mayCurate } = useSession()
  const { data } = useQuery({
    ...attentionQuery,
    enabled: mayCurate,
    staleTime: 60_000,
    refetchInterval: false,
  })
  return data?.enabled === false
}
