import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { inShell, root } from './frames'

export const galleryRoutes = [
  createRoute({
    ...inShell,
    path: 'view/galleries',
    component: lazyRouteComponent(() => import('../features/galleries/GalleriesPage'), 'GalleriesPage'),
  }),
  createRoute({
    ...inShell,
    path: 'view/galleries/$galleryId',
    component: lazyRouteComponent(() => import('../features/galleries/GalleryPage'), 'GalleryPage'),
  }),
] as const

export const publicLinkRoute = createRoute({
  getParentRoute: () => root,
  path: 'gallery',
  component: lazyRouteComponent(() => import('../features/galleries/LinkPage'), 'LinkPage'),
})
