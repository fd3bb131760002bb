import { classes } from './classes'
import styles from './ProgressBar.module.css'

interface Props {
  label: string
  /** Absent while the total is unknown. */
  percent?: number
  className?: string
}

export function ProgressBar({ label, percent, className }: Props) {
  const known = percent !== undefined
  return (
    <span
      role="progressbar"
      aria-label={label}
      aria-valuenow={known ? Math.round(percent) : undefined}
      className={classes(styles.bar, className)}
    >
      <span
        className={classes(styles.fill, !known && styles.unknown)}
        style={known ? { width: `${percent}%` } : undefined}
      />
    </span>
  )
}
