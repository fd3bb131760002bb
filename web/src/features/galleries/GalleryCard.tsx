import { Link } from '@tanstack/react-router'
import { Images } from 'lucide-react'
import { serverUrl } from '../../api/urls'
import { formatCount, joinFacts } from '../../ui/format'
import styles from './Galleries.module.css'
import type { Gallery } from './queries'

export function describeGallery({ count, smart, role, owner, shared_with: guests, links }: Gallery): string {
  return joinFacts(
    formatCount(count, 'item'),
    role === 'owner' ? smart && 'Smart' : `From ${owner}`,
    guests > 0 && `Shared with ${formatCount(guests, 'person', 'people')}`,
    links > 0 && formatCount(links, 'public link'),
  )
}

export function GalleryCards({ galleries }: { galleries: Gallery[] }) {
  return (
    <ul className={styles.cards}>
      {galleries.map((gallery) => {
        const { id, name, cover } = gallery
        return (
          <li key={id}>
            <Link to="/view/galleries/$galleryId" params={{ galleryId: id }} className={styles.card}>
              <span className={styles.face}>
                {cover && !cover.problem ? (
                  <img
                    alt=""
                    loading="lazy"
                    src={serverUrl(`stream/view/galleries/${id}/items/${cover.id}/picture`)}
                  />
                ) : (
                  <Images size={40} strokeWidth={1.25} />
                )}
              </span>
              <strong dir="auto">{name}</strong> <small>{describeGallery(gallery)}</small>
            </Link>
          </li>
        )
      })}
    </ul>
  )
}
