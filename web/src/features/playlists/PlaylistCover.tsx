import { ListMusic } from 'lucide-react'
import type { Playlist } from '../../api/types'
import { Artwork } from '../../ui/Artwork'
import styles from './Playlist.module.css'

/** A mosaic of four covers, or the first cover alone when there are fewer. */
export function PlaylistCover({ playlist: { artwork_ids: ids } }: { playlist: Playlist }) {
  if (ids.length === 0) {
    return (
      <span className={styles.blank}>
        <ListMusic size={48} strokeWidth={1.25} />
      </span>
    )
  }
  const mosaic = ids.length >= 4
  return (
    <span className={styles.mosaic}>
      {ids.slice(0, mosaic ? 4 : 1).map((id) => (
        <Artwork
          key={id}
          id={id}
          shape="square"
          size={mosaic ? 'small' : 'medium'}
          className={styles.piece}
        />
      ))}
    </span>
  )
}
