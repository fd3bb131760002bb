import { queryOptions, useMutation, useQueryClient } from '@tanstack/react-query'
import { refreshSession } from '../../api/access'
import { api, unwrap } from '../../api/client'
import { allPages } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type Access = Schemas['Access']
export type Choice = Schemas['ProfileChoice']
export type Household = Schemas['Household']
export type Look = Schemas['Look']
export type Member = Schemas['Member']

const people = 'people'

export const choicesQuery = queryOptions({
  queryKey: [people, 'choices'],
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/session/profiles', { signal }))).items,
  staleTime: 0,
})

export const householdsQuery = queryOptions({
  queryKey: [people, 'households'],
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/households', { params: { query }, signal }))),
  staleTime: 0,
})

export const adminPinQuery = queryOptions({
  queryKey: [people, 'admin-pin'],
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/admin-pin', { signal })),
})

export const mailWorksQuery = queryOptions({
  queryKey: [people, 'mail-works'],
  queryFn: async ({ signal }) => (await unwrap(api.GET('/api/v1/sign-in-methods', { signal }))).reset_by_mail,
  staleTime: 0,
})

/** For server administrators only. */
export function audienceQuery(id: string) {
  return queryOptions({
    queryKey: [people, 'audience', id],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/libraries/{id}/audience', { ...byId(id), signal })),
  })
}

export function byId(id: string) {
  return { params: { path: { id } } }
}

/** Refetches all that a change to someone can affect. They may be the one who is signed in. */
export function useRefreshPeople() {
  const client = useQueryClient()
  return () => Promise.all([client.invalidateQueries({ queryKey: [people] }), refreshSession(client)])
}

/** A change to someone. It counts as done once the page shows it, and the caller shows its failure. */
export function usePeopleChange<Input = void, Result = unknown>(
  send: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
) {
  const refresh = useRefreshPeople()
  return useMutation({
    mutationFn: send,
    onSuccess: (result) => refresh().then(() => onDone?.(result)),
    // A reply may hold a password, and a request a PIN.
    gcTime: 0,
  })
}
