import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import type { operations } from '../../../api/schema.gen'
import type { Schemas } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import type { Item } from '../feed'

type Body = operations['change-view-items']['requestBody']['content']['application/json']
export type ItemChange = Omit<Body, 'item_ids'>

const mostPerRequest = 2000

/** Makes one change to all of some items. */
export function useItemChange(items: Item[], inForm = false) {
  return useChange(
    async (change: ItemChange) => {
      for (let at = 0; at < items.length; at += mostPerRequest) {
        const item_ids = items.slice(at, at + mostPerRequest).map(({ id }) => id)
        await unwrap(api.PATCH('/api/v1/view/items', { body: { ...change, item_ids } })).catch(
          (error: Error) => {
            // Trying a shift again would move those twice.
            if (at > 0) error.message += ` The first ${at.toLocaleString('en-GB')} had been changed by then.`
            throw error
          },
        )
      }
    },
    { touches: keys.view, inForm },
  )
}

/** What each form of the edit dialog is given. */
export interface EditForm {
  first: Item
  count: number
  /** Of the only item, if there is only one. */
  detail?: Schemas['ViewItemDetail']
  change: { isPending: boolean; error: unknown }
  onSave: (change: ItemChange) => void
  onCancel: () => void
}
