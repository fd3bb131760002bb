import { Check } from 'lucide-react'
import { lazy, type ReactNode, Suspense } from 'react'
import type { Work } from '../api/types'
import { artworkUrl } from '../api/urls'
import { Artwork, type Shape, shapeOf } from '../ui/Artwork'
import { classes } from '../ui/classes'
import { ProgressBar } from '../ui/ProgressBar'
import styles from './Cover.module.css'
import { isUnderway } from './words'

const Badge = lazy(async () => ({ default: (await import('../features/plugindisplay/Contributions')).Badge }))

/** The tallest shape among these types: the frame that a mixed shelf or grid uses. */
export function frameFor(types: readonly Work['type'][]): Shape {
  const shapes = types.map(shapeOf)
  return (['poster', 'square', 'wide'] as const).find((shape) => shapes.includes(shape)) ?? 'poster'
}

interface Props {
  work: Work
  frame: Shape
  children?: ReactNode
}

/** A title's artwork with how far you are. In a frame of another shape it stands on a blur of itself. */
export function Cover({ work, frame, children }: Props) {
  const shape = shapeOf(work.type)
  const backdropId = frame === 'wide' && shape !== 'wide' ? work.backdrop_id : null
  return (
    <span className={classes(styles.cover, styles[frame])} data-theme="dark">
      {shape === frame || backdropId ? (
        <Artwork id={backdropId ?? work.artwork_id} shape={frame} className={styles.whole} />
      ) : (
        <>
          <img src={artworkUrl(work.artwork_id, 'tiny')} alt="" loading="lazy" className={styles.blur} />
          <Artwork id={work.artwork_id} shape={shape} className={styles.inset} />
        </>
      )}
      {isUnderway(work.progress) && (
        <ProgressBar label="Progress" percent={work.progress.percent} className={styles.progress} />
      )}
      {work.progress?.finished && work.type !== 'track' && (
        <span role="img" aria-label="Finished" className={styles.finished}>
          <Check size={14} strokeWidth={3} />
        </span>
      )}
      {work.badge && (
        <Suspense>
          <Badge badge={work.badge} />
        </Suspense>
      )}
      {children}
    </span>
  )
}
