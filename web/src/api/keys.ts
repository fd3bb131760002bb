import type { WorkFilter } from './types'

/**
 * Query keys. All that a scan or a saved position can change starts with `keys.catalog`,
 * so invalidating that one key refreshes whatever is on screen.
 */
export const keys = {
  session: ['session'],
  setup: ['setup'],
  scan: ['scan'],
  preferences: ['preferences'],
  queue: ['queue'],
  bookmarks: (id: string) => ['bookmarks', id],
  readerBookmarks: (id: string) => ['reader-bookmarks', id],
  highlights: (id: string) => ['highlights', id],
  serverFolders: (path: string | undefined) => ['server-folders', path],
  artwork: (id: string) => ['artwork', id],

  catalog: ['catalog'],
  home: ['catalog', 'home'],
  libraries: ['catalog', 'libraries'],
  folders: ['catalog', 'folders'],
  problems: ['catalog', 'problems'],
  missing: ['catalog', 'missing'],
  duplicates: ['catalog', 'duplicates'],
  tools: ['catalog', 'tools'],
  libraryFolders: (id: string, path: string | undefined) => ['catalog', 'library-folders', id, path],
  playlists: ['catalog', 'playlists'],
  playlist: (id: string) => ['catalog', 'playlist', id],
  playlistItems: (id: string) => ['catalog', 'playlist-items', id],
  work: (id: string) => ['catalog', 'work', id],
  works: (filter: WorkFilter) => ['catalog', 'works', filter],
  allWorks: (filter: WorkFilter) => ['catalog', 'all-works', filter],
  filters: (scope: object) => ['catalog', 'filters', scope],
  series: (id: string) => ['catalog', 'series', id],
  seriesList: (scope: object) => ['catalog', 'series-list', scope],
  person: (id: string) => ['catalog', 'person', id],
  people: (scope: object) => ['catalog', 'people', scope],
  genres: (scope: object) => ['catalog', 'genres', scope],
  activity: (part: string) => ['catalog', 'activity', part],
  earlierPlaces: (id: string) => ['catalog', 'earlier-places', id],
  readingStatistics: (id: string) => ['catalog', 'reading-statistics', id],
  search: (query: object) => ['catalog', 'search', query],
} as const
