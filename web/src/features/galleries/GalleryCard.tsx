import { Link } from '@tanstack/react-router'
import { Images } from 'lucide-react'
import { formatCount, joinFacts } from '../../ui/format'
import { picturesOf } from './feeds'
import styles from './Galleries.module.css'
import type { Gallery } from './queries'

export function describeGallery({ count, smart, role, owner, shared_with: guests, links }: Gallery): string {
  return joinFacts(
    formatCount(count, 'item'),
    role === 'owner' ? smart && 'Smart' : `From ${owner}`,
    guests > 0 && 'Shared',
    links > 0 && 'Public link',
  )
}

/** Fills its parent. */
export function Cover({ gallery: { id, cover } }: { gallery: Gallery }) {
  if (!cover || cover.problem) return <Images size={32} strokeWidth={1.25} />
  return <img alt="" loading="lazy" draggable={false} src={picturesOf(id).pictureUrl(cover, 'small')} />
}

export function GalleryCards({ galleries }: { galleries: Gallery[] }) {
  return (
    <ul className={styles.cards}>
      {galleries.map((gallery) => (
        <li key={gallery.id}>
          <Link to="/view/galleries/$galleryId" params={{ galleryId: gallery.id }} className={styles.card}>
            <span className={styles.face}>
              <Cover gallery={gallery} />
            </span>
            <strong dir="auto">{gallery.name}</strong> <small>{describeGallery(gallery)}</small>
          </Link>
        </li>
      ))}
    </ul>
  )
}
