import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { allPages } from '../../api/queries'
import { useChange } from '../../api/useChange'

/** Every query here starts with this key, since a change to one often shows in another. */
export const signInKey = ['sign-in'] as const

export const methodsQuery = queryOptions({
  queryKey: [...signInKey, 'methods'],
  queryFn: () => unwrap(api.GET('/api/v1/sign-in-methods')),
})

export const accountQuery = queryOptions({
  queryKey: [...signInKey, 'account'],
  queryFn: () => unwrap(api.GET('/api/v1/account')),
})

export const sessionsQuery = queryOptions({
  queryKey: [...signInKey, 'sessions'],
  queryFn: () => allPages((query) => unwrap(api.GET('/api/v1/account/sessions', { params: { query } }))),
})

export const mailQuery = queryOptions({
  queryKey: [...signInKey, 'mail'],
  queryFn: () => unwrap(api.GET('/api/v1/mail')),
})

export const providersQuery = queryOptions({
  queryKey: [...signInKey, 'providers'],
  queryFn: () => unwrap(api.GET('/api/v1/openid-providers')),
})

/** A change whose failure its caller shows. */
export function useSignInChange<Input = void, Result = unknown>(send: (input: Input) => Promise<Result>) {
  return useChange(send, { touches: signInKey, inForm: true })
}
