import type { ReactNode } from 'react'
import { Actions, Panel } from '../../ui/Panel'
import styles from './People.module.css'

/** A card whose children are parted by lines. */
export function Rows({ children }: { children: ReactNode }) {
  return <Panel className={styles.rows}>{children}</Panel>
}

/** How one thing stands, with the buttons that change it. */
export function Row({ title, note, children }: { title: string; note?: ReactNode; children?: ReactNode }) {
  return (
    <div className={styles.row}>
      <p className={styles.lines}>
        {title} <small>{note}</small>
      </p>
      <Actions>{children}</Actions>
    </div>
  )
}
