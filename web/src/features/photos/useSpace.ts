import { queryOptions, useQuery, useQueryClient } from '@tanstack/react-query'
import { useSearch } from '@tanstack/react-router'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import type { Space } from './feed'

export const overviewQuery = queryOptions({
  queryKey: [...keys.view, 'overview'],
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view', { signal })),
})

/** The space in the address, or else the one last looked into. One that is not open gives way to Mine. */
export function useSpace() {
  const asked = useSearch({ strict: false, select: (search) => search.space })
  const overview = useQuery(overviewQuery)
  const spaces = overview.data?.spaces ?? []
  const open = spaces.find(({ name }) => name === (asked ?? overview.data?.opening)) ?? spaces[0]
  const space: Space = open?.name ?? 'mine'
  return { space, spaces, changeable: open?.changeable ?? false, overview }
}

/** Saves a preference, which shows at once. */
export function useRemember() {
  const client = useQueryClient()
  return useChange(
    (body: Schemas['ViewPreferences']) => {
      client.setQueryData(
        overviewQuery.queryKey,
        (old) => old && { ...old, preferences: { ...old.preferences, ...body } },
      )
      return unwrap(api.PATCH('/api/v1/view/preferences', { body }))
    },
    { touches: overviewQuery.queryKey },
  ).mutate
}
