import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { useApproval } from '../approvals/useApproval'
import { type Plugin, pathOf } from './queries'

/** Changes a plugin. `question` must be on the page, for a change that needs approval. */
export function usePluginChange({ id }: Plugin, inForm = false) {
  const { approving, question } = useApproval()
  const change = useChange(
    (body: Schemas['PluginChange']) =>
      approving((approval) =>
        unwrap(api.PATCH('/api/v1/plugins/{plugin}', { ...pathOf(id), body: { ...body, approval } })),
      ),
    { inForm },
  )
  return { change, question, wanted: change.isPending ? change.variables : undefined }
}
