import { Link } from '@tanstack/react-router'
import { ChevronRight } from 'lucide-react'
import type { Universe } from '../api/types'
import { FanPicture } from './Cards'
import styles from './UniverseLink.module.css'
import { universeByline } from './words'

/** The way from a title or a Series into the world that it is part of. */
export function UniverseLink({ universe }: { universe: Universe }) {
  return (
    <Link to="/universes/$universeId" params={{ universeId: universe.id }} className={styles.link}>
      <FanPicture covers={universe} />
      <span className={styles.words}>
        <span className={styles.eyebrow}>Explore the Universe</span>{' '}
        <span className={styles.title}>{universe.title}</span> <small>{universeByline(universe)}</small>
      </span>
      <ChevronRight />
    </Link>
  )
}
