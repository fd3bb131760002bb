import { joinFacts } from '../../ui/format'
import { Note } from '../../ui/Panel'
import styles from './Plugins.module.css'
import type { Plugin } from './queries'

const stateNames: Record<Plugin['state'], string> = {
  off: 'Off',
  on: 'On',
  needs_approval: 'Needs approval',
  needs_attention: 'Needs attention',
}

export function StateTag({ plugin: { state } }: { plugin: Plugin }) {
  return (
    <span className={styles.state} data-state={state}>
      {stateNames[state]}
    </span>
  )
}

export function describeOrigin({ built_in, version, author }: Plugin) {
  return built_in ? 'Comes with Alcove' : joinFacts(`Version ${version}`, author && `by ${author}`)
}

/** Why a plugin that was switched on is not running. */
export function HeldBack({ plugin: { state, trouble } }: { plugin: Plugin }) {
  if (state === 'needs_approval') {
    return <Note warning>This version asks for something else, and will not run until you approve it.</Note>
  }
  return (
    trouble && (
      <Note warning>
        {trouble.summary} {trouble.advice}
      </Note>
    )
  )
}
