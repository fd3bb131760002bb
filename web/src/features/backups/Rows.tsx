import type { ReactNode } from 'react'
import { Actions, Panel } from '../../ui/Panel'
import styles from './Backups.module.css'

export function Rows({ label, children }: { label: string; children: ReactNode }) {
  return (
    <Panel>
      <ul aria-label={label} className={styles.rows}>
        {children}
      </ul>
    </Panel>
  )
}

/** A name with notes under it, and its buttons. */
export function Row({ name, actions, children }: { name: string; actions: ReactNode; children: ReactNode }) {
  return (
    <li>
      <div className={styles.words}>
        <p>{name}</p>
        {children}
      </div>
      <Actions>{actions}</Actions>
    </li>
  )
}
