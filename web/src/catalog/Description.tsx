import { type ReactNode, useState } from 'react'
import styles from './Description.module.css'

const shortEnough = 360

/** A banner's blurb, folded when it is long. Its credit is never folded away. */
export function Description({ text, credit }: { text: string; credit?: ReactNode }) {
  const [open, setOpen] = useState(false)
  const long = text.length > shortEnough
  return (
    <div className={styles.description}>
      <p className={long && !open ? styles.clamped : undefined}>{text}</p>
      {long && (
        <button type="button" aria-expanded={open} className={styles.more} onClick={() => setOpen(!open)}>
          {open ? 'Less' : 'More'}
        </button>
      )}
      {credit}
    </div>
  )
}
