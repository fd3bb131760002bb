import { useNavigate, useSearch } from '@tanstack/react-router'
import type { RawSearch } from '../../address'

/** What a log is narrowed to, which the address keeps. */
export function useFilter(): [RawSearch, (change: RawSearch) => void] {
  const search: RawSearch = useSearch({ strict: false })
  const navigate = useNavigate()
  return [
    search,
    (change) =>
      void navigate({ to: '.', search: { ...search, ...change }, replace: true, resetScroll: false }),
  ]
}
