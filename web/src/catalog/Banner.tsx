import { useQuery } from '@tanstack/react-query'
import type { CSSProperties, ReactNode } from 'react'
import { artworkQuery } from '../api/queries'
import type { Work } from '../api/types'
import { artworkUrl } from '../api/urls'
import { Artwork, shapeOf } from '../ui/Artwork'
import { classes } from '../ui/classes'
import { ProgressBar } from '../ui/ProgressBar'
import styles from './Banner.module.css'
import { describeProgress } from './words'

interface Props {
  /** The cover whose palette tints the banner. */
  artworkId: string | null | undefined
  backdropId?: string | null
  /** A cover, a fan of covers or a portrait. */
  picture?: ReactNode
  /** Home's layout: a fixed height, with the picture after the words. */
  hero?: boolean
  children: ReactNode
}

/** The tinted head of a page. It is dark in both themes and runs up behind the header. */
export function Banner({ artworkId, backdropId, picture, hero, children }: Props) {
  const palette = useQuery({ ...artworkQuery(artworkId ?? ''), enabled: Boolean(artworkId) }).data?.palette
  const tint = palette && ({ '--tint': palette.primary, '--glow': palette.accent } as CSSProperties)
  return (
    <div data-banner className={classes(styles.banner, hero && styles.hero)} style={tint}>
      {backdropId ? (
        <img
          key={backdropId}
          alt=""
          src={artworkUrl(backdropId, 'large')}
          srcSet={`${artworkUrl(backdropId, 'medium')} 960w, ${artworkUrl(backdropId, 'large')} 2160w`}
          sizes="75vw"
          className={styles.backdrop}
        />
      ) : (
        artworkId && (
          <img key={artworkId} alt="" src={artworkUrl(artworkId, 'tiny')} className={styles.haze} />
        )
      )}
      <div data-theme="dark" className={styles.content}>
        {picture && <div className={styles.picture}>{picture}</div>}
        <div className={styles.words}>{children}</div>
      </div>
    </div>
  )
}

export function BannerCover({ work }: { work: Work }) {
  const shape = shapeOf(work.type)
  return (
    <Artwork
      key={work.artwork_id}
      id={work.artwork_id}
      shape={shape}
      size="medium"
      eager
      className={classes(styles.cover, styles[shape])}
    />
  )
}

interface HeadingProps {
  eyebrow: ReactNode
  title: string
  level?: 1 | 2
}

export function BannerHeading({ eyebrow, title, level = 1 }: HeadingProps) {
  const Heading = level === 1 ? 'h1' : 'h2'
  return (
    <>
      <p className={styles.eyebrow}>{eyebrow}</p>
      <Heading className={classes(styles.title, title.length > 32 && styles.long)}>{title}</Heading>
    </>
  )
}

export function BannerFacts({ children }: { children: ReactNode }) {
  return <p className={styles.facts}>{children}</p>
}

export function BannerActions({ children }: { children: ReactNode }) {
  return <div className={styles.actions}>{children}</div>
}

/** How far you are. It renders nothing unless the title is under way. */
export function BannerProgress({ work }: { work: Work }) {
  const words = describeProgress(work)
  if (!words) return null
  return (
    <p className={styles.progress}>
      <ProgressBar label="Progress" percent={work.progress?.percent} />
      {words}
    </p>
  )
}
