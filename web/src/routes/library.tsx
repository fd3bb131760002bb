import { createRoute, lazyRouteComponent } from '@tanstack/react-router'
import { flag, oneOf, type RawSearch, text } from '../address'
import { workQuery } from '../api/queries'
import type { Area, WorkType } from '../api/types'
import { workTypes } from '../catalog/words'
import { AreaPage } from '../features/browse/AreaPage'
import { parseAreaSearch } from '../features/browse/areaSearch'
import { HomePage } from '../features/home/HomePage'
import { SearchPage } from '../features/search/SearchPage'
import { inShell } from './frames'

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

export function parsePart(raw: RawSearch): { season?: string; track?: string } {
  return { season: text(raw.season), track: text(raw.track) }
}

export const libraryRoutes = [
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
    component: lazyRouteComponent(() => import('../features/browse/CollectionsPage'), 'CollectionsPage'),
  }),
  createRoute({
    ...inShell,
    path: 'search',
    validateSearch: (raw: RawSearch): { q?: string; type?: WorkType; ask?: true } => ({
      q: text(raw.q),
      ask: flag(raw.ask),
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
    component: lazyRouteComponent(() => import('../features/browse/title/TitlePage'), 'TitlePage'),
  }),
  createRoute({
    ...inShell,
    path: 'series/$seriesId',
    component: lazyRouteComponent(() => import('../features/browse/SeriesPage'), 'SeriesPage'),
  }),
  createRoute({
    ...inShell,
    path: 'titles/$workId/edit',
    validateSearch: (raw: RawSearch): { part?: 'match' | 'artwork' | 'place' | 'connections' | 'files' } => ({
      part: oneOf(raw.part, ['match', 'artwork', 'place', 'connections', 'files']),
    }),
    remountDeps: ({ params }) => params,
    component: lazyRouteComponent(() => import('../features/editor/EditPage'), 'EditPage'),
  }),
  createRoute({
    ...inShell,
    path: 'review',
    validateSearch: (raw: RawSearch): { list?: 'unmatched' | 'kept' | 'skips' } => ({
      list: oneOf(raw.list, ['unmatched', 'kept', 'skips']),
    }),
    component: lazyRouteComponent(() => import('../features/identify/ReviewPage'), 'ReviewPage'),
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
    component: lazyRouteComponent(() => import('../features/universe/UniversePage'), 'UniversePage'),
  }),
  createRoute({
    ...inShell,
    path: 'collections/$collectionId',
    validateSearch: (raw: RawSearch): { sort?: 'added' | 'year' | 'played' } => ({
      sort: oneOf(raw.sort, ['added', 'year', 'played']),
    }),
    component: lazyRouteComponent(() => import('../features/collections/CollectionPage'), 'CollectionPage'),
  }),
  createRoute({
    ...inShell,
    path: 'playlists/$playlistId',
    component: lazyRouteComponent(() => import('../features/playlists/PlaylistPage'), 'PlaylistPage'),
  }),
  createRoute({
    ...inShell,
    path: 'people/$personId',
    validateSearch: parseType,
    component: lazyRouteComponent(() => import('../features/browse/PersonPage'), 'PersonPage'),
  }),
] as const
