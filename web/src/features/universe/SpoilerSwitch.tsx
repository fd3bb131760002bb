import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Switch } from '../../ui/Switch'
import styles from './Universe.module.css'

/** The profile's own boundary, which holds for every Universe. */
export function SpoilerSwitch({ graph }: { graph: Schemas['Graph'] }) {
  const change = useChange((hide: boolean) =>
    unwrap(
      api.PUT('/api/v1/spoiler-boundary', { body: { boundary: hide ? 'up_to_progress' : 'everything' } }),
    ),
  )
  const hiding = graph.boundary === 'up_to_progress'
  const ahead = graph.hidden_count > 0 ? `${graph.hidden_count} more to meet` : 'Only as far as you have got'
  return (
    <div className={styles.spoilers}>
      <Switch
        isSelected={change.isPending ? change.variables : hiding}
        onChange={change.mutate}
        hint={hiding ? ahead : 'Showing everything, in every Universe'}
      >
        Hide spoilers
      </Switch>
    </div>
  )
}
