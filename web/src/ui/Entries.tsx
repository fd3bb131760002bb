import type { CSSProperties, ReactNode } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { classes } from './classes'
import styles from './Entries.module.css'

/** A list, within a dialog, of places to go to. */
export function Entries({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul aria-label={label} className={styles.entries}>
      {children}
    </ul>
  )
}

interface Props {
  /** A time or a page, set before the words. */
  lead?: string
  /** A stripe down its side. */
  color?: string
  details?: (string | false | null | undefined)[]
  actions?: ReactNode
  onPress: () => void
  children: ReactNode
}

export function Entry({ lead, color, details = [], actions, onPress, children }: Props) {
  return (
    <li className={styles.entry}>
      <AriaButton className={styles.go} onPress={onPress}>
        {lead && <span className={styles.lead}>{lead} </span>}
        <span
          className={classes(styles.words, color && styles.striped)}
          style={{ '--stripe': color } as CSSProperties}
        >
          <span dir="auto">{children}</span>
          {[...new Set(details)].map((detail) => detail && <small key={detail}> {detail}</small>)}
        </span>
      </AriaButton>
      {actions}
    </li>
  )
}

/** A quiet sentence in a dialog: what a list is for, or why it is empty. */
export function Remark({ children }: { children: ReactNode }) {
  return <p className={styles.remark}>{children}</p>
}
