import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import type { view } from './view'

const contributions = () => import('../features/family/ContributionsPage')

export const familyRoutes = (parent: typeof view) =>
  [
    createRoute({
      getParentRoute: () => parent,
      path: 'contributions',
      component: lazyRouteComponent(contributions, 'ContributionsPage'),
    }),
    createRoute({
      getParentRoute: () => parent,
      path: 'contributions/$contributionId',
      component: lazyRouteComponent(contributions, 'ContributionPage'),
    }),
    createRoute({
      getParentRoute: () => parent,
      path: 'duplicates',
      component: lazyRouteComponent(() => import('../features/declutter/DuplicatesPage'), 'DuplicatesPage'),
    }),
  ] as const
