import { ImageOff } from 'lucide-react'
import { useState } from 'react'
import type { WorkType } from '../api/types'
import { type ArtworkSize, artworkUrl } from '../api/urls'
import styles from './Artwork.module.css'
import { classes } from './classes'

export type Shape = 'poster' | 'square' | 'wide'

export function shapeOf(type: WorkType): Shape {
  if (type === 'album' || type === 'track' || type === 'audiobook') return 'square'
  return type === 'episode' || type === 'video' ? 'wide' : 'poster'
}

const sharper = { tiny: 'small', small: 'medium', medium: 'medium', large: 'large' } as const

interface Props {
  id: string
  shape: Shape
  /** The size for an ordinary screen; a dense one gets a sharper picture where that shows. */
  size?: ArtworkSize
  eager?: boolean
  className?: string
}

/** A cover as wide as its box. It is decorative: the title always stands beside it as text. */
export function Artwork({ id, shape, size = 'small', eager, className }: Props) {
  const [failedId, setFailedId] = useState<string>()
  return (
    <span className={classes(styles.artwork, styles[shape], className)}>
      {failedId === id ? (
        <ImageOff strokeWidth={1.25} />
      ) : (
        <img
          alt=""
          loading={eager ? 'eager' : 'lazy'}
          srcSet={`${artworkUrl(id, size)} 1x, ${artworkUrl(id, sharper[size])} 2x`}
          src={artworkUrl(id, size)}
          draggable={false}
          onError={() => setFailedId(id)}
        />
      )}
    </span>
  )
}
