import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'

export type NoticeKey = Schemas['Notice']['key']

export const noticesKey = ['catalog', 'notices']

/** What needs this person's attention. Nothing depends on it, so a failure shows as none. */
export function useNotices(enabled = true, refetchInterval?: number) {
  const { data } = useQuery({
    queryKey: noticesKey,
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/notices', { signal })),
    enabled,
    refetchInterval,
  })
  const dismiss = useChange(
    (key: NoticeKey) => unwrap(api.DELETE('/api/v1/notices/{key}', { params: { path: { key } } })),
    { touches: noticesKey },
  )
  return { notices: (enabled && data?.items) || [], dismiss: dismiss.mutate }
}
