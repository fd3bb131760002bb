import { queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import type { operations } from '../../../api/schema.gen'
import type { Filter } from '../feed'

/** All but what is hidden or in the Trash. */
export const everywhere: Filter['state'] = ['timeline', 'folders', 'archived']

export function facetsQuery(query: operations['list-view-facets']['parameters']['query']) {
  return queryOptions({
    queryKey: [...keys.view, 'facets', query],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/facets', { params: { query }, signal })),
  })
}
