import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Fold, Note, Panel } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import styles from './Lookups.module.css'
import { isUsable } from './words'

export function useChangeLookups() {
  return useChange((body: Schemas['LookupsChange']) => unwrap(api.PATCH('/api/v1/lookups', { body })))
}

/** The one switch without which nothing leaves the server, and all that would. */
export function LookupSwitch({ lookups }: { lookups: Schemas['Lookups'] }) {
  const change = useChangeLookups()
  const asked = lookups.providers.filter(isUsable)
  return (
    <Panel className={styles.main}>
      <Switch
        isSelected={change.isPending ? change.variables.enabled : lookups.enabled}
        onChange={(enabled) => change.mutate({ enabled })}
      >
        <span className={styles.name}>Look titles up online</span>
      </Switch>
      <Note>
        Fills in covers, descriptions, Series and Universes. To find them, Alcove sends the names, makers and
        catalogue numbers of your titles to public catalogues, which also see this server’s internet address.
        Your files, and what anyone watches or reads, stay here.{' '}
        {!lookups.enabled && <strong>It is off, so nothing is sent.</strong>}
      </Note>
      <Fold title="What is sent where">
        {asked.length === 0 ? (
          <Note>Nothing: no provider is on.</Note>
        ) : (
          <dl className={styles.sent}>
            {asked.map(({ id, name, sends }) => (
              <div key={id}>
                <dt>{name}</dt>
                <dd>{sends}</dd>
              </div>
            ))}
          </dl>
        )}
      </Fold>
    </Panel>
  )
}
