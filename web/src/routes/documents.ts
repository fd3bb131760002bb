import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { oneOf, type RawSearch, text } from '../address'
import { signedIn } from './frames'
import type { view } from './view'

export const organiseParts = ['rules', 'tags', 'correspondents', 'types', 'fields', 'region'] as const

export interface DocumentSearch {
  q?: string
  state?: 'inbox' | 'trashed'
  correspondent?: string
  type?: string
  /** One on each line, since a name may hold anything else. */
  tags?: string
  year?: string
  view?: string
}

export const documentRoutes = (parent: typeof view) =>
  [
    createRoute({
      getParentRoute: () => parent,
      path: 'documents',
      validateSearch: (search: RawSearch): DocumentSearch => ({
        q: text(search.q),
        state: oneOf(search.state, ['inbox', 'trashed']),
        correspondent: text(search.correspondent),
        type: text(search.type),
        tags: text(search.tags),
        year: text(search.year),
        view: text(search.view),
      }),
      component: lazyRouteComponent(() => import('../features/documents/DocumentsPage'), 'DocumentsPage'),
    }),
    createRoute({
      getParentRoute: () => parent,
      path: 'documents/organise',
      validateSearch: (search: RawSearch): { part?: (typeof organiseParts)[number] } => ({
        part: oneOf(search.part, organiseParts),
      }),
      component: lazyRouteComponent(
        () => import('../features/documents/organise/OrganisePage'),
        'OrganisePage',
      ),
    }),
  ] as const

const loadDesk = () => import('../features/documents/desk/pages')

/** These fill the screen. */
export const deskRoutes = [
  createRoute({
    getParentRoute: () => signedIn,
    path: 'view/documents/inbox',
    validateSearch: (search: RawSearch): { space?: 'mine' | 'shared' } => ({
      space: oneOf(search.space, ['mine', 'shared']),
    }),
    component: lazyRouteComponent(loadDesk, 'InboxPage'),
  }),
  createRoute({
    getParentRoute: () => signedIn,
    path: 'view/documents/$documentId',
    validateSearch: (search: RawSearch): { q?: string; page?: number } => ({
      q: text(search.q),
      page: Number.parseInt(String(search.page), 10) || undefined,
    }),
    remountDeps: ({ params }) => params,
    component: lazyRouteComponent(loadDesk, 'DocumentPage'),
  }),
] as const
