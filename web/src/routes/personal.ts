import { createRoute, lazyRouteComponent, redirect } from '@tanstack/react-router'
import { oneOf, type RawSearch } from '../address'
import type { Activity } from '../api/types'
import { parseProblem } from '../features/signin/providerVisit'
import { inShell } from './frames'

const loadOwnPages = () => import('../features/personal/pages')
const you = createRoute({ ...inShell, path: 'you', component: lazyRouteComponent(loadOwnPages, 'YouPage') })
const inYou = (name: keyof Awaited<ReturnType<typeof loadOwnPages>>) => ({
  getParentRoute: () => you,
  component: lazyRouteComponent(loadOwnPages, name),
})

export const personalRoutes = you.addChildren([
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
  createRoute({ ...inYou('TastePage'), path: 'taste' }),
  createRoute({ ...inYou('PreferencesPage'), path: 'preferences' }),
  createRoute({
    getParentRoute: () => you,
    path: 'security',
    validateSearch: parseProblem,
    component: lazyRouteComponent(() => import('../features/signin/security/SecurityPage'), 'SecurityPage'),
  }),
  createRoute({
    getParentRoute: () => you,
    path: 'data',
    component: lazyRouteComponent(() => import('../features/backups/OwnDataPage'), 'OwnDataPage'),
  }),
  createRoute({
    getParentRoute: () => you,
    path: 'copies',
    component: lazyRouteComponent(() => import('../features/devices/CopiesPage'), 'CopiesPage'),
  }),
  createRoute({
    getParentRoute: () => you,
    path: 'devices',
    component: lazyRouteComponent(() => import('../features/devices/DevicesPage'), 'DevicesPage'),
  }),
  createRoute({
    getParentRoute: () => you,
    path: 'connections',
    component: lazyRouteComponent(() => import('../features/connections/ConnectionsPage'), 'ConnectionsPage'),
  }),
  createRoute({
    getParentRoute: () => you,
    path: 'apps',
    validateSearch: (raw: RawSearch): { kind?: 'music' | 'reading' | 'koreader' | 'photos' } => ({
      kind: oneOf(raw.kind, ['music', 'reading', 'koreader', 'photos']),
    }),
    component: lazyRouteComponent(() => import('../features/apps/ConnectPage'), 'ConnectPage'),
  }),
  createRoute({
    getParentRoute: () => you,
    path: 'profile',
    component: lazyRouteComponent(() => import('../features/profiles/OwnProfilePage'), 'OwnProfilePage'),
  }),
])
