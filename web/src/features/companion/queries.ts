import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { deviceId } from './onAir'

export type Choice = Schemas['CompanionChoice']
export type Met = Schemas['Met']
export type Player = Schemas['Player']
export type Scene = Schemas['Scene']

const touches = ['companion']
const lookEveryMs = 1500
const ownPath = () => ({ params: { path: { id: deviceId() } } })

/** The profile's devices but this one. */
export const othersQuery = queryOptions({
  queryKey: [...touches, 'players'],
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/players', { signal })),
  select: ({ items }) => items.filter(({ id }) => id !== deviceId()),
  refetchInterval: lookEveryMs,
  staleTime: 0,
  gcTime: 0,
})

export const companionQuery = queryOptions({
  queryKey: [...touches, 'shown'],
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/companions/{id}', { ...ownPath(), signal })),
  refetchInterval: ({ state: { data } }) =>
    data?.choice.player_id || data?.scene?.basis === 'indexing' ? lookEveryMs : false,
  staleTime: 0,
  gcTime: 0,
})

export function choose(body: Choice) {
  return unwrap(api.PUT('/api/v1/companions/{id}', { ...ownPath(), body }))
}

/** With no choice, the companion goes back to asking for one. */
export function useChoose() {
  return useChange(
    (choice: Choice | undefined) =>
      choice ? choose(choice) : unwrap(api.DELETE('/api/v1/companions/{id}', ownPath())),
    { touches },
  )
}

export function useCommand(id: string) {
  return useChange(
    (body: Schemas['RemoteCommand']) =>
      unwrap(api.POST('/api/v1/players/{id}/commands', { params: { path: { id } }, body })),
    { touches },
  )
}
