import type { ReactNode } from 'react'
import { Actions } from '../../ui/Panel'
import styles from './Rows.module.css'

/** The things that a card lists, each with what can be done to it. */
export function Rows({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul aria-label={label} className={styles.rows}>
      {children}
    </ul>
  )
}

export function Row({ name, facts, children }: { name: string; facts: string; children?: ReactNode }) {
  return (
    <li className={styles.row}>
      <p>
        {name} <small>{facts}</small>
      </p>
      {children && <Actions>{children}</Actions>}
    </li>
  )
}
