import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { classes } from '../../ui/classes'
import styles from './Upkeep.module.css'

export interface Look {
  icon: LucideIcon
  tone?: 'good' | 'bad' | 'quiet'
}

export function Rows({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul aria-label={label} className={styles.rows}>
      {children}
    </ul>
  )
}

export function Row({
  icon: Icon,
  tone,
  aside,
  children,
}: Look & { aside?: ReactNode; children: ReactNode }) {
  return (
    <li className={styles.row}>
      <Icon size={20} strokeWidth={1.8} className={classes(styles.mark, tone && styles[tone])} />
      <div className={styles.lines}>{children}</div>
      {aside}
    </li>
  )
}
