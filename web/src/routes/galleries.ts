import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { root } from './frames'
import type { view } from './view'

export const galleryRoutes = (parent: typeof view) =>
  [
    createRoute({
      getParentRoute: () => parent,
      path: 'galleries',
      component: lazyRouteComponent(() => import('../features/galleries/GalleriesPage'), 'GalleriesPage'),
    }),
    createRoute({
      getParentRoute: () => parent,
      path: 'galleries/$galleryId',
      component: lazyRouteComponent(() => import('../features/galleries/GalleryPage'), 'GalleryPage'),
    }),
    createRoute({
      getParentRoute: () => parent,
      path: 'galleries/$galleryId/add',
      component: lazyRouteComponent(() => import('../features/galleries/GalleryPage'), 'AddPhotosPage'),
    }),
  ] as const

export const publicLinkRoute = createRoute({
  getParentRoute: () => root,
  path: 'gallery',
  component: lazyRouteComponent(() => import('../features/galleries/LinkPage'), 'LinkPage'),
})
