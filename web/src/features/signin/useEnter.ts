import { useQueryClient } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { keys } from '../../api/keys'
import type { Session } from '../../api/types'

/** Goes into the app as a new session, keeping nothing that was fetched for an earlier one. */
export function useEnter(path: string) {
  const client = useQueryClient()
  const navigate = useNavigate()
  return (session: Session) => {
    client.removeQueries()
    client.setQueryData(keys.session, session)
    return navigate({ href: path, replace: true })
  }
}
