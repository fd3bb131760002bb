import { queryOptions, useMutation, useQueryClient } from '@tanstack/react-query'
import { useReportError } from '../ui/Toasts'
import { api, unwrap } from './client'
import { keys } from './keys'
import type { Preferences } from './types'

/** The choices that follow a person to every device. */
export const preferencesQuery = queryOptions({
  queryKey: keys.preferences,
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/preferences', { signal })),
})

/** A change shows at once, and changes reach the server in order. */
export function useChangePreferences() {
  const client = useQueryClient()
  const reportError = useReportError()
  return useMutation({
    scope: { id: 'preferences' },
    mutationFn: (body: Partial<Preferences>) =>
      unwrap(api.PATCH('/api/v1/preferences', { body, keepalive: true })),
    onMutate({ grids = [], ...change }) {
      const others = (old: Preferences) =>
        old.grids.filter(({ grid }) => !grids.some((one) => one.grid === grid))
      client.setQueryData(
        preferencesQuery.queryKey,
        (old) => old && { ...old, ...change, grids: [...others(old), ...grids] },
      )
    },
    onSuccess: (_, { hero }) => hero && client.invalidateQueries({ queryKey: keys.home }),
    onError(error) {
      reportError(error)
      void client.invalidateQueries({ queryKey: keys.preferences })
    },
  })
}
