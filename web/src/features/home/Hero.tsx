import { Link } from '@tanstack/react-router'
import { ChevronLeft, ChevronRight } from 'lucide-react'
import { lazy, Suspense, type TouchEvent, useRef, useState } from 'react'
import type { Slide } from '../../api/types'
import {
  Banner,
  BannerActions,
  BannerCover,
  BannerFacts,
  BannerHeading,
  BannerProgress,
} from '../../catalog/Banner'
import { titleLink } from '../../catalog/Cards'
import { StartButton } from '../../catalog/StartButton'
import { byline, isUnderway, typeNames } from '../../catalog/words'
import { buttonClass, IconButton } from '../../ui/Button'
import { formatDuration, joinFacts } from '../../ui/format'
import styles from './Hero.module.css'

const ContinueInOther = lazy(async () => ({
  default: (await import('../align/SwitchButtons')).ContinueInOther,
}))

const HeroLines = lazy(async () => ({
  default: (await import('../plugindisplay/Contributions')).HeroLines,
}))

const swipePixels = 48

/** The featured titles. It moves only when asked to, so nothing slips away under a finger. */
export function Hero({ slides }: { slides: Slide[] }) {
  const [chosenId, setChosenId] = useState<string>()
  const touchStart = useRef({ x: 0, y: 0 })
  const index = Math.max(
    0,
    slides.findIndex(({ work }) => work.id === chosenId),
  )
  const slide = slides[index]
  if (!slide) return null

  const { work, resume, description, lines, nominated_by: nominator } = slide
  const step = (by: number) => setChosenId(slides.at((index + by) % slides.length)?.work.id)
  const endSwipe = (event: TouchEvent) => {
    const { x, y } = pointOf(event)
    const across = x - touchStart.current.x
    if (Math.abs(across) > Math.max(swipePixels, Math.abs(y - touchStart.current.y))) step(-Math.sign(across))
  }

  return (
    <section
      aria-label="Featured"
      aria-roledescription="carousel"
      className={styles.hero}
      onTouchStart={(event) => {
        touchStart.current = pointOf(event)
      }}
      onTouchEnd={endSwipe}
    >
      <Banner
        hero
        artworkId={work.artwork_id}
        backdropId={work.backdrop_id}
        picture={!work.backdrop_id && <BannerCover work={work} />}
      >
        <BannerHeading
          level={2}
          eyebrow={joinFacts(
            isUnderway((resume ?? work).progress) ? 'Continue' : nominator ? `From ${nominator}` : 'New',
            typeNames[work.type].one,
          )}
          title={work.title}
        />
        <BannerFacts>
          {joinFacts(byline(work), work.duration_seconds && formatDuration(work.duration_seconds))}
        </BannerFacts>
        <Suspense>{lines && <HeroLines lines={lines} />}</Suspense>
        {description && <p className={styles.description}>{description}</p>}
        <BannerProgress work={resume ?? work} />
        <BannerActions>
          <StartButton work={work} resume={resume} />
          <Suspense>
            {(work.type === 'book' || work.type === 'audiobook') && <ContinueInOther work={work} />}
          </Suspense>
          <Link {...titleLink(work)} className={buttonClass({ size: 'large' })}>
            Details
          </Link>
        </BannerActions>
      </Banner>
      {slides.length > 1 && (
        <div data-theme="dark" className={styles.controls}>
          <IconButton icon={ChevronLeft} label="Previous title" size="small" onPress={() => step(-1)} />
          {slides.map((other) => (
            <button
              key={other.work.id}
              type="button"
              aria-label={`Feature ${other.work.title}`}
              aria-current={other === slide}
              className={styles.dot}
              onClick={() => setChosenId(other.work.id)}
            />
          ))}
          <IconButton icon={ChevronRight} label="Next title" size="small" onPress={() => step(1)} />
          <span aria-live="polite" className="visually-hidden">
            {chosenId && work.title}
          </span>
        </div>
      )}
    </section>
  )
}

function pointOf({ changedTouches }: TouchEvent) {
  return { x: changedTouches[0]?.clientX ?? 0, y: changedTouches[0]?.clientY ?? 0 }
}
