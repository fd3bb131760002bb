import type { CSSProperties } from 'react'
import styles from './Avatar.module.css'
import { classes } from './classes'
import { initials } from './format'

interface Props {
  name: string
  /** Without one, the name decides, so a person looks the same everywhere. */
  color?: string
  size?: 'small' | 'medium' | 'large'
}

export function Avatar({ name, color, size = 'small' }: Props) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0)
  return (
    <span
      aria-hidden
      data-initials={initials(name)}
      className={classes(styles.avatar, styles[size])}
      style={{ '--color': color || `hsl(${hue} 45% 50%)` } as CSSProperties}
    />
  )
}
