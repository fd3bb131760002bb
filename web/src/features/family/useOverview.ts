import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keyOf, type Space } from './queries'

export function useOverview() {
  return useQuery({
    queryKey: keyOf('overview'),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view', { signal })),
  }).data
}

export function useMayChange(space: Space) {
  return useOverview()?.spaces.some(({ name, changeable }) => name === space && changeable) ?? false
}
