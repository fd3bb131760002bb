import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type ImportFolder = Schemas['ImportFolder']
export type ImportFile = Schemas['ImportFile']

/** Files come and go on the server's disk, of which no event tells. */
const refetchInterval = 2000

export const importFolderQuery = queryOptions({
  queryKey: [...keys.catalog, 'import-folder'],
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/import-folder', { signal })),
  refetchInterval,
})

export const importFilesQuery = (list: 'present' | 'left') =>
  infiniteQueryOptions({
    queryKey: [...keys.catalog, 'import-files', list],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET('/api/v1/import-folder/files', { params: { query: { list, cursor, limit: 200 } }, signal }),
      ),
    refetchInterval,
    ...byCursor,
  })
