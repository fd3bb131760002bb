import { createRoute, lazyRouteComponent, retainSearchParams } from '@tanstack/react-router'
import { oneOf, text } from '../address'
import { parseMapSearch, parsePhotoSearch } from '../features/photos/search/address'
import { familyRoutes } from './family'
import { inShell } from './frames'
import { galleryRoutes } from './galleries'
import { intakeRoutes } from './intake'

const load = () => import('../features/photos/pages')

export const view = createRoute({
  ...inShell,
  path: 'view',
  validateSearch: (search): { space?: 'mine' | 'shared'; photo?: string } => ({
    space: oneOf(search.space, ['mine', 'shared']),
    photo: text(search.photo),
  }),
  search: { middlewares: [retainSearchParams(['space'])] },
  component: lazyRouteComponent(() => import('../features/photos/ViewFrame'), 'ViewFrame'),
})
export const inView = { getParentRoute: () => view }
const page = (name: keyof Awaited<ReturnType<typeof load>>) => ({
  ...inView,
  component: lazyRouteComponent(load, name),
})

export const viewRoutes = view.addChildren([
  createRoute({ ...page('PhotosPage'), path: '/' }),
  createRoute({
    ...inView,
    path: 'search',
    validateSearch: parsePhotoSearch,
    component: lazyRouteComponent(() => import('../features/photos/search/SearchPage'), 'SearchPage'),
  }),
  createRoute({
    ...inView,
    path: 'map',
    validateSearch: parseMapSearch,
    component: lazyRouteComponent(() => import('../features/photos/map/MapPage'), 'MapPage'),
  }),
  createRoute({
    ...inView,
    path: 'folders',
    validateSearch: (search): { source?: string; folder?: string } => ({
      source: text(search.source),
      folder: text(search.folder),
    }),
    component: lazyRouteComponent(() => import('../features/photos/folders/FoldersPage'), 'FoldersPage'),
  }),
  ...galleryRoutes(view),
  ...familyRoutes(view),
  ...intakeRoutes(view),
  createRoute({ ...page('FavouritesPage'), path: 'favourites' }),
  createRoute({ ...page('ArchivePage'), path: 'archive' }),
  createRoute({ ...page('HiddenPage'), path: 'hidden' }),
  createRoute({ ...page('TrashPage'), path: 'trash' }),
])
