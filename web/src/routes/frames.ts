import type { QueryClient } from '@tanstack/react-query'
import { createRootRouteWithContext, createRoute, redirect } from '@tanstack/react-router'
import { stringifySearch } from '../address'
import { sessionQuery } from '../api/queries'
import { Shell } from '../shell/Shell'
import { SignedIn } from '../shell/SignedIn'

export const root = createRootRouteWithContext<{ queryClient: QueryClient }>()()

export const signedIn = createRoute({
  getParentRoute: () => root,
  id: 'signed-in',
  beforeLoad: async ({ context: { queryClient }, location }) => {
    const session = await queryClient.ensureQueryData(sessionQuery)
    const next = location.href === '/' ? undefined : location.href
    if (!session) throw redirect({ to: '/sign-in', search: { next }, replace: true })
    const step = session.needs && { password: '/choose-password', profile: '/profiles' }[session.needs]
    if (step && location.pathname !== step)
      throw redirect({ href: step + stringifySearch({ next }), replace: true })
  },
  component: SignedIn,
})

export const shell = createRoute({ getParentRoute: () => signedIn, id: 'shell', component: Shell })
export const inShell = { getParentRoute: () => shell }
