import type { CSSProperties } from 'react'
import type { Profile } from '../api/types'
import { serverUrl } from '../api/urls'
import styles from './Avatar.module.css'
import { avatarIcons } from './avatarIcons'
import { classes } from './classes'
import { initials } from './format'

interface Props {
  profile: Omit<Profile, 'id'>
  size?: 'small' | 'medium' | 'large'
  className?: string
}

/** Someone of the household: their photo, or else their icon or initials on their colour. */
export function ProfileAvatar({ profile, size = 'small', className }: Props) {
  const Icon = profile.avatar_icon && avatarIcons[profile.avatar_icon]
  return (
    <span
      aria-hidden
      data-initials={Icon ? undefined : initials(profile.name)}
      className={classes(styles.avatar, styles.profile, styles[size], className)}
      style={{ '--color': profile.avatar_color } as CSSProperties}
    >
      {Icon && <Icon strokeWidth={size === 'large' ? 1.25 : 1.6} />}
      {profile.photo_id && <img alt="" src={serverUrl(`stream/avatars/${profile.photo_id}`)} />}
    </span>
  )
}
