import { useQuery } from '@tanstack/react-query'
import { overviewQuery } from '../photos/useSpace'
import type { Space } from './queries'

export const useOverview = () => useQuery(overviewQuery).data

export function useMayChange(space: Space) {
  return useOverview()?.spaces.some(({ name, changeable }) => name === space && changeable) ?? false
}
