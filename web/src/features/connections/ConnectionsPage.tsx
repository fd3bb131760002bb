import { useQuery } from '@tanstack/react-query'
import { Unplug } from 'lucide-react'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import styles from '../devices/Devices.module.css'
import { Rows } from '../devices/Rows'
import { ConnectionRow } from './ConnectionRow'
import { connectionsQuery } from './queries'

/** A person's own say in each plugin that asks for their account, or to hear what they play. */
export function ConnectionsPage() {
  useDocumentTitle('Connections')
  const query = useQuery(connectionsQuery)
  return (
    <div className={styles.column}>
      <Section title="Connections">
        {Boolean(query.data?.length) && (
          <Note>
            A plugin hears nothing of what you play until you connect it here, and never what you play in the
            Vault.
          </Note>
        )}
        <Rows
          query={query}
          empty={
            <EmptyState icon={Unplug} title="Nothing to connect">
              Once an administrator switches on a plugin such as ListenBrainz for you, link your own account
              to it here.
            </EmptyState>
          }
        >
          {(connection) => <ConnectionRow key={connection.plugin_id} connection={connection} />}
        </Rows>
      </Section>
    </div>
  )
}
