import { useQuery } from '@tanstack/react-query'
import { preferencesQuery, useChangePreferences } from '../../api/preferences'
import type { Preferences } from '../../api/types'

type Grid = Preferences['grids'][number]

/** The order last chosen on a grid, on any device. */
export function useGridSort(grid: Grid['grid']) {
  const { data, isFetched } = useQuery(preferencesQuery)
  const { mutate } = useChangePreferences()
  return {
    sort: data?.grids.find((one) => one.grid === grid)?.sort,
    /** Until then the grid waits, rather than drawing itself twice. */
    isKnown: isFetched,
    remember: (sort: Grid['sort']) => mutate({ grids: [{ grid, sort }] }),
  }
}
