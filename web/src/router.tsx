import type { QueryClient } from '@tanstack/react-query'
import { createRoute, createRouter } from '@tanstack/react-router'
import { parseSearch, stringifySearch } from './address'
import { deskRoutes } from './routes/documents'
import { arrivalRoutes, openRoutes } from './routes/entering'
import { inShell, root, shell, signedIn } from './routes/frames'
import { publicLinkRoute } from './routes/galleries'
import { libraryRoutes } from './routes/library'
import { personalRoutes } from './routes/personal'
import { companionRoute, playingRoutes } from './routes/playing'
import { settingsRoutes } from './routes/settings'
import { vaultRoutes } from './routes/vault'
import { viewRoutes } from './routes/view'
import { CrashPage, NotFoundPage } from './shell/ErrorPages'
import { Loading } from './ui/Spinner'

const pages = [
  ...libraryRoutes,
  companionRoute,
  personalRoutes,
  vaultRoutes,
  viewRoutes,
  settingsRoutes,
  createRoute({ ...inShell, path: '$', component: NotFoundPage }),
] as const

export function createAppRouter(queryClient: QueryClient) {
  return createRouter({
    routeTree: root.addChildren([
      ...openRoutes,
      publicLinkRoute,
      signedIn.addChildren([...arrivalRoutes, ...playingRoutes, ...deskRoutes, shell.addChildren(pages)]),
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
