import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import type { view } from './view'

export const intakeRoutes = (parent: typeof view) =>
  [
    createRoute({
      getParentRoute: () => parent,
      path: 'backup',
      component: lazyRouteComponent(() => import('../features/intake/BackupPage'), 'BackupPage'),
    }),
    createRoute({
      getParentRoute: () => parent,
      path: 'backup/rejected',
      component: lazyRouteComponent(() => import('../features/intake/RejectedPage'), 'RejectedPage'),
    }),
  ] as const
