import { createRoute, lazyRouteComponent, retainSearchParams } from '@tanstack/react-router'
import { inShell } from './frames'
import { galleryRoutes } from './galleries'
import { intakeRoutes } from './intake'

const load = () => import('../features/photos/pages')

export const view = createRoute({
  ...inShell,
  path: 'view',
  validateSearch: (search): { space?: 'shared' } => ({
    space: search.space === 'shared' ? 'shared' : undefined,
  }),
  search: { middlewares: [retainSearchParams(['space'])] },
  component: lazyRouteComponent(load, 'ViewFrame'),
})
export const inView = { getParentRoute: () => view }
const page = (name: keyof Awaited<ReturnType<typeof load>>) => ({
  ...inView,
  component: lazyRouteComponent(load, name),
})

export const viewRoutes = view.addChildren([
  createRoute({ ...page('PhotosPage'), path: '/' }),
  ...galleryRoutes(view),
  ...intakeRoutes(view),
  createRoute({ ...page('FavouritesPage'), path: 'favourites' }),
  createRoute({ ...page('ArchivePage'), path: 'archive' }),
  createRoute({ ...page('HiddenPage'), path: 'hidden' }),
  createRoute({ ...page('TrashPage'), path: 'trash' }),
])
