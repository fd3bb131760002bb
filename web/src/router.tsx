import type { QueryClient } from '@tanstack/react-query'
import {
  createRootRouteWithContext,
  createRoute,
  createRouter,
  lazyRouteComponent,
  redirect,
} from '@tanstack/react-router'
import { lazy, type ReactNode } from 'react'
import { flag, localPath, oneOf, parseSearch, type RawSearch, stringifySearch, text } from './address'
import { sessionQuery, setupQuery, workQuery } from './api/queries'
import type { Activity, Area, WorkType } from './api/types'
import { workTypes } from './catalog/words'
import { AreaPage } from './features/browse/AreaPage'
import { parseAreaSearch } from './features/browse/areaSearch'
import { HomePage } from './features/home/HomePage'
import { SearchPage } from './features/search/SearchPage'
import { parseVaultSearch } from './features/vault/address'
import { CrashPage, NotFoundPage } from './shell/ErrorPages'
import { Shell } from './shell/Shell'
import { SignedIn } from './shell/SignedIn'
import { Loading } from './ui/Spinner'

const WatchPage = lazy(async () => ({ default: (await import('./features/watch/WatchPage')).WatchPage }))
const ReadPage = lazy(async () => ({ default: (await import('./features/read/ReadPage')).ReadPage }))

const root = createRootRouteWithContext<{ queryClient: QueryClient }>()()

const signIn = createRoute({
  getParentRoute: () => root,
  path: 'sign-in',
  validateSearch: (raw: RawSearch): { token?: string; next?: string } => ({
    token: text(raw.token),
    next: localPath(raw.next),
  }),
  beforeLoad: async ({ context: { queryClient }, search }) => {
    if (search.token) return
    if (await queryClient.ensureQueryData(sessionQuery)) throw redirect({ to: '/', replace: true })
    if ((await queryClient.fetchQuery(setupQuery)).needed) throw redirect({ to: '/setup', replace: true })
  },
  component: lazyRouteComponent(() => import('./features/signin/SignInPage'), 'SignInPage'),
})

const setup = createRoute({
  getParentRoute: () => root,
  path: 'setup',
  validateSearch: (raw: RawSearch): { code?: string } => ({ code: text(raw.code) }),
  beforeLoad: async ({ context: { queryClient } }) => {
    if (!(await queryClient.fetchQuery(setupQuery)).needed) throw redirect({ to: '/', replace: true })
  },
  component: lazyRouteComponent(() => import('./features/signin/SetupPage'), 'SetupPage'),
})

const signedIn = createRoute({
  getParentRoute: () => root,
  id: 'signed-in',
  beforeLoad: async ({ context: { queryClient }, location }) => {
    if (await queryClient.ensureQueryData(sessionQuery)) return
    const next = location.href === '/' ? undefined : location.href
    throw redirect({ to: '/sign-in', search: { next }, replace: true })
  },
  component: SignedIn,
})

const setupFolders = createRoute({
  getParentRoute: () => signedIn,
  path: 'setup/folders',
  component: lazyRouteComponent(() => import('./features/scan/SetupFoldersPage'), 'SetupFoldersPage'),
})

function parseOpening(raw: RawSearch): { edition?: string; restart?: boolean; at?: number } {
  const at = Number.parseFloat(String(raw.at))
  return { edition: text(raw.edition), restart: flag(raw.restart), at: at >= 0 ? at : undefined }
}

const play = createRoute({
  getParentRoute: () => signedIn,
  path: 'play/$workId',
  validateSearch: parseOpening,
  component: function Play(): ReactNode {
    const { workId } = play.useParams()
    const { edition, restart, at } = play.useSearch()
    return <WatchPage key={workId} workId={workId} editionId={edition} fromStart={restart} at={at} />
  },
})

const open = createRoute({
  getParentRoute: () => signedIn,
  path: 'open/$workId',
  validateSearch: parseOpening,
  component: function Open(): ReactNode {
    const { workId } = open.useParams()
    const { edition, restart } = open.useSearch()
    return <ReadPage key={workId} workId={workId} editionId={edition} fromStart={restart} />
  },
})

const shell = createRoute({ getParentRoute: () => signedIn, id: 'shell', component: Shell })
const inShell = { getParentRoute: () => shell }

function areaRoute<A extends Area>(area: A) {
  return createRoute({
    ...inShell,
    path: area,
    validateSearch: parseAreaSearch,
    component: () => <AreaPage area={area} />,
  })
}

function parseType(raw: RawSearch): { type?: WorkType } {
  return { type: oneOf(raw.type, workTypes) }
}

function parsePart(raw: RawSearch): { season?: string; track?: string } {
  return { season: text(raw.season), track: text(raw.track) }
}

const loadSettings = () => import('./features/scan/settings')
const settings = createRoute({
  ...inShell,
  path: 'settings',
  component: lazyRouteComponent(loadSettings, 'SettingsPage'),
})

function settingsPart<Path extends string>(path: Path, name: keyof Awaited<ReturnType<typeof loadSettings>>) {
  return createRoute({
    getParentRoute: () => settings,
    path,
    component: lazyRouteComponent(loadSettings, name),
  })
}

const loadOwnPages = () => import('./features/personal/pages')
const you = createRoute({ ...inShell, path: 'you', component: lazyRouteComponent(loadOwnPages, 'YouPage') })
const inYou = (name: keyof Awaited<ReturnType<typeof loadOwnPages>>) => ({
  getParentRoute: () => you,
  component: lazyRouteComponent(loadOwnPages, name),
})

const loadVault = () => import('./features/vault/pages')
const vault = createRoute({
  ...inShell,
  path: 'vault',
  component: lazyRouteComponent(loadVault, 'VaultFrame'),
})
const inVault = (name: keyof Awaited<ReturnType<typeof loadVault>>) => ({
  getParentRoute: () => vault,
  component: lazyRouteComponent(loadVault, name),
})

const pages = [
  createRoute({
    ...inShell,
    path: '/',
    validateSearch: (raw: RawSearch): { recent?: string } => ({ recent: text(raw.recent) }),
    component: HomePage,
  }),
  areaRoute('watch'),
  areaRoute('listen'),
  areaRoute('read'),
  createRoute({
    ...inShell,
    path: 'collections',
    validateSearch: parseType,
    component: lazyRouteComponent(() => import('./features/browse/CollectionsPage'), 'CollectionsPage'),
  }),
  createRoute({
    ...inShell,
    path: 'search',
    validateSearch: (raw: RawSearch): { q?: string; type?: WorkType } => ({
      q: text(raw.q),
      ...parseType(raw),
    }),
    component: SearchPage,
  }),
  createRoute({
    ...inShell,
    path: 'titles/$workId',
    validateSearch: parsePart,
    // Fetched as the pointer rests on a link, so the page opens whole. The page itself reports a failure.
    loader: async ({ context: { queryClient }, params }) => {
      await queryClient.ensureQueryData(workQuery(params.workId)).catch(() => undefined)
    },
    remountDeps: ({ params }) => params,
    component: lazyRouteComponent(() => import('./features/browse/title/TitlePage'), 'TitlePage'),
  }),
  createRoute({
    ...inShell,
    path: 'series/$seriesId',
    component: lazyRouteComponent(() => import('./features/browse/SeriesPage'), 'SeriesPage'),
  }),
  createRoute({
    ...inShell,
    path: 'titles/$workId/edit',
    validateSearch: (raw: RawSearch): { part?: 'match' | 'artwork' | 'place' | 'connections' } => ({
      part: oneOf(raw.part, ['match', 'artwork', 'place', 'connections']),
    }),
    remountDeps: ({ params }) => params,
    component: lazyRouteComponent(() => import('./features/editor/EditPage'), 'EditPage'),
  }),
  createRoute({
    ...inShell,
    path: 'review',
    validateSearch: (raw: RawSearch): { list?: 'unmatched' | 'kept' } => ({
      list: oneOf(raw.list, ['unmatched', 'kept']),
    }),
    component: lazyRouteComponent(() => import('./features/identify/ReviewPage'), 'ReviewPage'),
  }),
  createRoute({
    ...inShell,
    path: 'universes/$universeId',
    validateSearch: (
      raw: RawSearch,
    ): { part?: 'who' | 'timeline' | 'graph' | 'family' | 'path'; entity?: string; other?: string } => ({
      part: oneOf(raw.part, ['who', 'timeline', 'graph', 'family', 'path']),
      entity: text(raw.entity),
      other: text(raw.other),
    }),
    remountDeps: ({ params }) => params,
    component: lazyRouteComponent(() => import('./features/universe/UniversePage'), 'UniversePage'),
  }),
  createRoute({
    ...inShell,
    path: 'collections/$collectionId',
    validateSearch: (raw: RawSearch): { sort?: 'added' | 'year' | 'played' } => ({
      sort: oneOf(raw.sort, ['added', 'year', 'played']),
    }),
    component: lazyRouteComponent(() => import('./features/collections/CollectionPage'), 'CollectionPage'),
  }),
  createRoute({
    ...inShell,
    path: 'playlists/$playlistId',
    component: lazyRouteComponent(() => import('./features/playlists/PlaylistPage'), 'PlaylistPage'),
  }),
  createRoute({
    ...inShell,
    path: 'people/$personId',
    validateSearch: parseType,
    component: lazyRouteComponent(() => import('./features/browse/PersonPage'), 'PersonPage'),
  }),
  you.addChildren([
    createRoute({
      getParentRoute: () => you,
      path: '/',
      beforeLoad: () => {
        throw redirect({ to: '/you/my-list', replace: true })
      },
    }),
    createRoute({ ...inYou('MarkedPage'), path: 'my-list' }),
    createRoute({ ...inYou('MarkedPage'), path: 'liked' }),
    createRoute({
      ...inYou('ActivityPage'),
      path: 'activity',
      validateSearch: (raw: RawSearch): { kind?: Activity['kind'] } => ({
        kind: oneOf(raw.kind, ['watch', 'listen', 'read', 'my_list']),
      }),
    }),
    createRoute({ ...inYou('PreferencesPage'), path: 'preferences' }),
  ]),
  vault.addChildren([
    createRoute({ ...inVault('GridPage'), path: '/', validateSearch: parseVaultSearch }),
    createRoute({
      ...inVault('VaultTitlePage'),
      path: 'titles/$workId',
      validateSearch: parsePart,
      remountDeps: ({ params }) => params,
    }),
    createRoute({ ...inVault('ActivityPage'), path: 'activity' }),
    createRoute({ ...inVault('ManagePage'), path: 'manage' }),
  ]),
  settings.addChildren([
    settingsPart('/', 'LibrarySettings'),
    createRoute({
      getParentRoute: () => settings,
      path: 'lookups',
      component: lazyRouteComponent(() => import('./features/identify/LookupSettings'), 'LookupSettings'),
    }),
    createRoute({
      getParentRoute: () => settings,
      path: 'vault',
      component: lazyRouteComponent(() => import('./features/vault/VaultSettings'), 'VaultSettings'),
    }),
    settingsPart('problems', 'Problems'),
    settingsPart('missing', 'Missing'),
    settingsPart('duplicates', 'Duplicates'),
    settingsPart('tools', 'Tools'),
  ]),
  createRoute({ ...inShell, path: '$', component: NotFoundPage }),
] as const

export function createAppRouter(queryClient: QueryClient) {
  return createRouter({
    routeTree: root.addChildren([
      signIn,
      setup,
      signedIn.addChildren([setupFolders, play, open, shell.addChildren(pages)]),
    ]),
    context: { queryClient },
    basepath: new URL(document.baseURI).pathname,
    parseSearch,
    stringifySearch,
    scrollRestoration: true,
    defaultPreload: 'intent',
    defaultPendingMs: 400,
    defaultPendingMinMs: 0,
    defaultPendingComponent: () => <Loading />,
    defaultErrorComponent: CrashPage,
  })
}

declare module '@tanstack/react-router' {
  interface Register {
    router: ReturnType<typeof createAppRouter>
  }
}
