import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../api/client'
import { keys } from '../api/keys'
import { allPages } from '../api/queries'
import type { Schemas } from '../api/types'
import { serverUrl } from '../api/urls'

export type Unfinished = Schemas['UnfinishedUpload']

/** Somewhere that takes files by tus. */
export interface Destination {
  route: '/api/v1/view/uploads' | '/api/v1/import-folder/uploads'
  /** As it follows "Uploading to". */
  name: string
  /** More to tell the server of each file. */
  metadata?: Record<string, string>
}

export const uploadsUrl = ({ route }: Destination, id?: string) =>
  serverUrl(`${route.slice(1)}${id ? `/${id}` : ''}`)

/** Asks after an upload, or ends it, by tus. */
export const askTus = (method: 'HEAD' | 'DELETE', url: string) =>
  fetch(url, { method, headers: { 'Tus-Resumable': '1.0.0' } })

export const fetchUnfinished = ({ route }: Destination) =>
  allPages((query) => unwrap(api.GET(route, { params: { query } })))

export const unfinishedQuery = (to: Destination) =>
  queryOptions({
    queryKey: [...keys.view, 'unfinished-uploads', to.route],
    queryFn: () => fetchUnfinished(to),
  })
