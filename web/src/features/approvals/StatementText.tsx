import type { Schemas } from '../../api/types'
import { Note } from '../../ui/Panel'
import styles from './Approvals.module.css'

export type Statement = Schemas['Statement']

/** A statement in the server's own words, which are the ones on record. */
export function StatementText({ statement }: { statement: Statement }) {
  return (
    <div className={styles.statement}>
      <p>It may:</p>
      <ul>
        {statement.can.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      {statement.sends_to && (
        <p>
          Data leaves this server, for <strong>{statement.sends_to}</strong>.
        </p>
      )}
      {statement.notes?.map((note) => (
        <Note key={note}>{note}</Note>
      ))}
    </div>
  )
}
