import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { Shape } from './Artwork'
import { classes } from './classes'
import styles from './Shelf.module.css'

interface Props {
  /** Names the shelf's scroll position, which is kept for Back. */
  id: string
  /** The tallest shape on it. All covers share that height and differ in width. */
  shape: Shape
  children: ReactNode
}

/** A row of cards that scrolls sideways. */
export function Shelf({ id, shape, children }: Props) {
  const scroller = useRef<HTMLDivElement>(null)
  const [hidden, setHidden] = useState({ before: false, after: false })

  useEffect(() => {
    const element = scroller.current
    if (!element) return
    const measure = () => {
      const before = element.scrollLeft > 4
      const after = element.scrollLeft + element.clientWidth < element.scrollWidth - 4
      setHidden((old) => (old.before === before && old.after === after ? old : { before, after }))
    }
    const observer = new ResizeObserver(measure)
    for (const box of [element, ...element.children]) observer.observe(box)
    element.addEventListener('scroll', measure, { passive: true })
    return () => {
      observer.disconnect()
      element.removeEventListener('scroll', measure)
    }
  }, [])

  // The arrows serve a mouse only: touch swipes, and the keyboard scrolls by moving through the cards.
  const arrow = (direction: 1 | -1) => (
    <button
      type="button"
      tabIndex={-1}
      aria-label={direction > 0 ? 'Scroll forwards' : 'Scroll back'}
      className={classes(styles.arrow, direction > 0 ? styles.forwards : styles.back)}
      onClick={() => {
        const element = scroller.current
        element?.scrollBy({ left: direction * element.clientWidth * 0.75, behavior: 'smooth' })
      }}
    >
      {direction > 0 ? <ChevronRight /> : <ChevronLeft />}
    </button>
  )

  return (
    <div data-shelf className={classes(styles.shelf, styles[shape])}>
      <div ref={scroller} data-scroll-restoration-id={`shelf-${id}`} className={styles.scroller}>
        <ul className={styles.cards}>{children}</ul>
      </div>
      {hidden.before && arrow(-1)}
      {hidden.after && arrow(1)}
    </div>
  )
}

const widthPerHeight = { poster: 2 / 3, square: 1, wide: 16 / 9 }

export function ShelfItem({ shape, children }: { shape: Shape; children: ReactNode }) {
  return <li style={{ width: `calc(var(--shelf-height) * ${widthPerHeight[shape]})` }}>{children}</li>
}
