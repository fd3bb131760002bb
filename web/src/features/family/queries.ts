import { keys } from '../../api/keys'
import type { Schemas } from '../../api/types'

export type Contribution = Schemas['Contribution']
export type Item = Schemas['ViewItem']
export type Space = 'mine' | 'shared'

/** All of View's queries start with it, so that one change refreshes them together. */
export const touches = keys.view
export const keyOf = (...parts: unknown[]) => [...touches, 'family', ...parts]
export const byId = (id: string) => ({ params: { path: { id } } })
/** How often work that is under way is asked after. */
export const whileBusyMs = 1000
