import { Link } from '@tanstack/react-router'
import { BookOpen, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Person, Series, Universe, Work } from '../api/types'
import { artworkUrl } from '../api/urls'
import { Artwork, type Shape, shapeOf } from '../ui/Artwork'
import { Avatar } from '../ui/Avatar'
import { classes } from '../ui/classes'
import { Shelf, ShelfItem } from '../ui/Shelf'
import { areaOf } from './areas'
import styles from './Cards.module.css'
import { Cover, frameFor } from './Cover'
import { useStart } from './useStart'
import { actionLabel, byline, describeRoles, seriesByline, typeNames, universeByline } from './words'

/** Where a title is described. A song has no page of its own: it is shown within its album. */
export function titleLink(work: Work) {
  const albumId = work.type === 'track' ? work.parent_id : null
  return {
    to: work.in_vault ? '/vault/titles/$workId' : '/titles/$workId',
    params: { workId: albumId ?? work.id },
    search: { track: albumId ? work.id : undefined },
  } as const
}

export function Caption({ title, note }: { title: string; note: string }) {
  return (
    <span className={styles.caption}>
      <span className={styles.title} title={title}>
        {title}
      </span>{' '}
      <span className={styles.note}>{note}</span>
    </span>
  )
}

/** The class of a link that is a card. */
export const cardClass = styles.card

export function CardFace({ title, note, children }: { title: string; note: string; children: ReactNode }) {
  return (
    <>
      <Caption title={title} note={note} />
      <span className={styles.picture}>{children}</span>
    </>
  )
}

interface WorkProps {
  work: Work
  frame?: Shape
  /** The line under the title, when the page knows a better one than the usual. */
  note?: string
}

export function WorkCard({ work, frame = shapeOf(work.type), note = byline(work) }: WorkProps) {
  return (
    <Link {...titleLink(work)} className={styles.card}>
      <CardFace title={work.title} note={note}>
        <Cover work={work} frame={frame} />
      </CardFace>
    </Link>
  )
}

/** A wide card whose picture starts the title at once; its caption leads to the details. */
export function StartCard({ work, note = byline(work) }: WorkProps) {
  const start = useStart()
  return (
    <div className={styles.startCard}>
      <button
        type="button"
        aria-label={`${actionLabel(work)} ${work.title}`}
        className={styles.picture}
        onClick={() => start(work)}
      >
        <Cover work={work} frame="wide">
          <span className={styles.start}>
            {areaOf(work.type) === 'read' ? <BookOpen size={16} /> : <Play size={15} fill="currentColor" />}
          </span>
        </Cover>
      </button>
      <Link {...titleLink(work)}>
        <Caption title={work.title} note={note} />
      </Link>
    </div>
  )
}

/** A small cover beside its words, for things whose covers repeat. */
export function WorkTile({ work, note = byline(work) }: WorkProps) {
  return (
    <Link {...titleLink(work)} className={styles.tile}>
      <Artwork id={work.artwork_id} shape={shapeOf(work.type)} size="tiny" className={styles.thumb} />
      <Caption title={work.title} note={note} />
    </Link>
  )
}

interface PersonProps extends Partial<Pick<Person, 'artwork_id' | 'has_portrait'>> {
  id: string
  name: string
  roles: readonly string[]
}

export function PersonTile({ id, name, roles, artwork_id, has_portrait }: PersonProps) {
  return (
    <Link to="/people/$personId" params={{ personId: id }} className={styles.tile}>
      <Avatar name={name} size="medium" portraitId={has_portrait ? artwork_id : null} />
      <Caption title={name} note={describeRoles(roles)} />
    </Link>
  )
}

/** The class of a list of tiles. */
export const tileListClass = styles.tiles

export function SeriesCard({ series }: { series: Series }) {
  return (
    <Link to="/series/$seriesId" params={{ seriesId: series.id }} className={styles.card}>
      <Caption title={series.title} note={seriesByline(series)} />
      <FanPicture covers={series} />
    </Link>
  )
}

export function UniverseCard({ universe }: { universe: Universe }) {
  return (
    <Link to="/universes/$universeId" params={{ universeId: universe.id }} className={styles.card}>
      <Caption title={universe.title} note={universeByline(universe)} />
      <FanPicture covers={universe} />
    </Link>
  )
}

/** Without a type, each cover keeps its own shape. */
type Covers = Pick<Series, 'artwork_ids'> & Partial<Pick<Series, 'type'>>

/** A few covers, spread like a hand of cards. */
export function Fan({ covers }: { covers: Covers }) {
  const shape = covers.type && shapeOf(covers.type)
  const ids = [...new Set(covers.artwork_ids)]
  return (
    <span className={styles.fan} data-shape={shape} data-count={ids.length}>
      {ids.map((id) =>
        shape ? (
          <Artwork key={id} id={id} shape={shape} className={styles.leaf} />
        ) : (
          <img
            key={id}
            alt=""
            loading="lazy"
            src={artworkUrl(id, 'small')}
            srcSet={`${artworkUrl(id, 'medium')} 2x`}
            className={styles.leaf}
          />
        ),
      )}
    </span>
  )
}

/** A fan on a blur of its first cover. */
export function FanPicture({ covers }: { covers: Covers }) {
  return (
    <span className={classes(styles.picture, styles.fanFrame)}>
      <Artwork id={covers.artwork_ids[0] ?? ''} shape="wide" size="tiny" className={styles.wash} />
      <Fan covers={covers} />
    </span>
  )
}

interface ShelfProps {
  id: string
  works: Work[]
  note?: (work: Work) => string
}

export function WorkShelf({ id, works, note }: ShelfProps) {
  const tallest = frameFor(works.map((work) => work.type))
  // As tall as a poster, a wide picture would be wider than a phone.
  const frameOf = ({ type }: Work) =>
    tallest === 'poster' && shapeOf(type) === 'wide' ? 'square' : shapeOf(type)
  return (
    <Shelf id={id} shape={tallest}>
      {works.map((work) => (
        <ShelfItem key={work.id} shape={frameOf(work)}>
          <WorkCard work={work} frame={frameOf(work)} note={note?.(work)} />
        </ShelfItem>
      ))}
    </Shelf>
  )
}

/** A shelf whose titles each say why they are on it. */
export function ReasonShelf({ id, items }: { id: string; items: { work: Work; reason: string }[] }) {
  const reasons = new Map(items.map(({ work, reason }) => [work, `${typeNames[work.type].one} · ${reason}`]))
  return (
    <div className={styles.explained}>
      <WorkShelf id={id} works={[...reasons.keys()]} note={(work) => reasons.get(work) ?? ''} />
    </div>
  )
}

/** A shelf of titles that start at a press. */
export function StartShelf({ id, works, note }: ShelfProps) {
  return (
    <Shelf id={id} shape="wide">
      {works.map((work) => (
        <ShelfItem key={work.id} shape="wide">
          <StartCard work={work} note={note?.(work)} />
        </ShelfItem>
      ))}
    </Shelf>
  )
}

export function SeriesShelf({ series }: { series: Series[] }) {
  return (
    <Shelf id="series" shape="wide">
      {series.map((one) => (
        <ShelfItem key={one.id} shape="wide">
          <SeriesCard series={one} />
        </ShelfItem>
      ))}
    </Shelf>
  )
}

export function UniverseShelf({ universes }: { universes: Universe[] }) {
  return (
    <Shelf id="universes" shape="wide">
      {universes.map((universe) => (
        <ShelfItem key={universe.id} shape="wide">
          <UniverseCard universe={universe} />
        </ShelfItem>
      ))}
    </Shelf>
  )
}
