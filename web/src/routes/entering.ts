import type { QueryClient } from '@tanstack/react-query'
import { createRoute, lazyRouteComponent, redirect } from '@tanstack/react-router'
import { localPath, type RawSearch, text } from '../address'
import { sessionQuery, setupQuery } from '../api/queries'
import { parseProblem, takeDestination } from '../features/signin/providerVisit'
import { root, signedIn } from './frames'

const signIn = createRoute({
  getParentRoute: () => root,
  path: 'sign-in',
  validateSearch: (raw: RawSearch): { token?: string; next?: string } & ReturnType<typeof parseProblem> => ({
    token: text(raw.token),
    next: localPath(raw.next),
    ...parseProblem(raw),
  }),
  beforeLoad: async ({ context: { queryClient }, search, cause }) => {
    // The page stays as it takes a link's token out of the address.
    if (search.token || cause === 'stay') return
    const kept = takeDestination()
    const next = search.next ?? kept
    if (await queryClient.ensureQueryData(sessionQuery)) throw redirect({ href: next ?? '/', replace: true })
    if (next !== search.next) throw redirect({ to: '/sign-in', search: { ...search, next }, replace: true })
    if ((await queryClient.fetchQuery(setupQuery)).needed) throw redirect({ to: '/setup', replace: true })
  },
  component: lazyRouteComponent(() => import('../features/signin/SignInPage'), 'SignInPage'),
})

async function onlyBeforeSetup({ context }: { context: { queryClient: QueryClient } }) {
  if (!(await context.queryClient.fetchQuery(setupQuery)).needed) throw redirect({ to: '/', replace: true })
}

const setup = createRoute({
  getParentRoute: () => root,
  path: 'setup',
  validateSearch: (raw: RawSearch): { code?: string } => ({ code: text(raw.code) }),
  beforeLoad: onlyBeforeSetup,
  component: lazyRouteComponent(() => import('../features/signin/SetupPage'), 'SetupPage'),
})

const restoreInSetup = createRoute({
  getParentRoute: () => root,
  path: 'setup/restore',
  validateSearch: (raw: RawSearch): { code?: string } => ({ code: text(raw.code) }),
  beforeLoad: onlyBeforeSetup,
  component: lazyRouteComponent(() => import('../features/backups/SetupRestorePage'), 'SetupRestorePage'),
})

const restoring = createRoute({
  getParentRoute: () => root,
  path: 'restoring',
  validateSearch: (raw: RawSearch): { ticket?: string } => ({ ticket: text(raw.ticket) }),
  component: lazyRouteComponent(() => import('../features/backups/RestoringPage'), 'RestoringPage'),
})

const loadWaysIn = () => import('../features/signin/waysIn')
const waysIn = [
  createRoute({
    getParentRoute: () => root,
    path: 'invitation',
    validateSearch: (raw: RawSearch): { code?: string } => ({ code: text(raw.code) }),
    component: lazyRouteComponent(loadWaysIn, 'InvitationPage'),
  }),
  createRoute({
    getParentRoute: () => root,
    path: 'reset-password',
    validateSearch: (raw: RawSearch): { token?: string } => ({ token: text(raw.token) }),
    component: lazyRouteComponent(loadWaysIn, 'ResetPasswordPage'),
  }),
  createRoute({
    getParentRoute: () => root,
    path: 'choose-password',
    validateSearch: (raw: RawSearch): { next?: string } => ({ next: localPath(raw.next) }),
    beforeLoad: async ({ context: { queryClient }, search }) => {
      const session = await queryClient.ensureQueryData(sessionQuery)
      if (session?.needs !== 'password') throw redirect({ href: search.next ?? '/', replace: true })
    },
    component: lazyRouteComponent(loadWaysIn, 'ChoosePasswordPage'),
  }),
] as const

const picker = createRoute({
  getParentRoute: () => signedIn,
  path: 'profiles',
  validateSearch: (raw: RawSearch): { next?: string } => ({ next: localPath(raw.next) }),
  component: lazyRouteComponent(() => import('../features/profiles/PickerPage'), 'PickerPage'),
})

const setupFolders = createRoute({
  getParentRoute: () => signedIn,
  path: 'setup/folders',
  component: lazyRouteComponent(() => import('../features/scan/SetupFoldersPage'), 'SetupFoldersPage'),
})

const pair = createRoute({
  getParentRoute: () => signedIn,
  path: 'pair',
  validateSearch: (raw: RawSearch): { code?: string } => ({ code: text(raw.code) }),
  component: lazyRouteComponent(() => import('../features/devices/PairPage'), 'PairPage'),
})

export const openRoutes = [signIn, setup, restoreInSetup, restoring, ...waysIn] as const
export const arrivalRoutes = [picker, setupFolders, pair] as const
