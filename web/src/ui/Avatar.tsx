import type { CSSProperties } from 'react'
import { artworkUrl } from '../api/urls'
import styles from './Avatar.module.css'
import { classes } from './classes'
import { initials } from './format'

interface Props {
  name: string
  /** The initials show until it has loaded, or if it cannot. */
  portraitId?: string | null
  size?: 'small' | 'medium' | 'large'
}

/** The name decides the colour, so a person looks the same everywhere. */
export function Avatar({ name, portraitId, size = 'small' }: Props) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0)
  return (
    <span
      aria-hidden
      data-initials={initials(name)}
      className={classes(styles.avatar, styles[size])}
      style={{ '--color': `hsl(${hue} 45% 50%)` } as CSSProperties}
    >
      {portraitId && (
        <img alt="" loading="lazy" src={artworkUrl(portraitId, size === 'large' ? 'medium' : 'small')} />
      )}
    </span>
  )
}
