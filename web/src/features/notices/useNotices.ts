import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'

export type NoticeKey = Schemas['Notice']['key']

/** What needs this person's attention. Nothing depends on it, so a failure shows as none. */
export function useNotices(enabled = true) {
  const queryKey = ['catalog', 'notices']
  const { data } = useQuery({
    queryKey,
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/notices', { signal })),
    enabled,
  })
  const dismiss = useChange(
    (key: NoticeKey) => unwrap(api.DELETE('/api/v1/notices/{key}', { params: { path: { key } } })),
    { touches: queryKey },
  )
  return { notices: (enabled && data?.items) || [], dismiss: dismiss.mutate }
}
