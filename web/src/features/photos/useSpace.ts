import { useQuery } from '@tanstack/react-query'
import { useSearch } from '@tanstack/react-router'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Space } from './feed'

/** The space in the address, or Mine if that one is not open. */
export function useSpace() {
  const wanted = useSearch({ strict: false, select: (search) => search.space })
  const overview = useQuery({
    queryKey: [...keys.view, 'overview'],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view', { signal })),
  })
  const spaces = overview.data?.spaces ?? []
  const open = spaces.find(({ name }) => name === wanted) ?? spaces[0]
  const space: Space = open?.name ?? 'mine'
  return { space, spaces, changeable: open?.changeable ?? false, overview }
}
