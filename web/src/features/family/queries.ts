import { infiniteQueryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Schemas } from '../../api/types'

export type Contribution = Schemas['Contribution']
export type Item = Schemas['ViewItem']
export type Space = 'mine' | 'shared'

/** All of View's queries start with it, so that one change refreshes them together. */
export const touches = keys.view
export const keyOf = (...parts: unknown[]) => [...touches, 'family', ...parts]
export const byId = (id: string) => ({ params: { path: { id } } })
/** How often work that is under way is asked after. */
export const whileBusyMs = 1000

/** The most items that one request may name. */
export const mostAtOnce = 2000

export const paging = {
  initialPageParam: undefined as string | undefined,
  getNextPageParam: (page: { next_cursor: string | null }) => page.next_cursor ?? undefined,
}

export const isUnderWay = (c: Contribution) =>
  c.state === 'accepted' && c.arrived_count + c.failures.length < c.item_count

export const contributionsQuery = infiniteQueryOptions({
  queryKey: keyOf('contributions'),
  queryFn: ({ pageParam: cursor, signal }) =>
    unwrap(api.GET('/api/v1/view/contributions', { params: { query: { cursor, limit: 20 } }, signal })),
  ...paging,
})

export const decide = ({ id, revision }: Contribution, accept: boolean, note?: string) =>
  unwrap(
    api.POST('/api/v1/view/contributions/{id}/decision', { ...byId(id), body: { accept, note, revision } }),
  )
