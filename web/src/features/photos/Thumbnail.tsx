import { ImageOff } from 'lucide-react'
import { useMemo, useState } from 'react'
import { thumbHashToDataURL } from 'thumbhash'
import type { Item, PhotoFeed } from './feed'
import styles from './Timeline.module.css'

/** A browser goes on fetching a picture that has left the page, unless its address is taken away. */
function cancelOnLeaving(image: HTMLImageElement) {
  return () => queueMicrotask(() => !image.isConnected && !image.complete && image.removeAttribute('src'))
}

interface Props {
  item: Item
  feed: Pick<PhotoFeed, 'pictureUrl'>
  /** It is fetched after those that are on screen. */
  beyondScreen?: boolean
}

/** Fills its parent. */
export function Thumbnail({ item, feed, beyondScreen }: Props) {
  const [failed, setFailed] = useState<string>()
  const url = feed.pictureUrl(item, 'small')
  const blur = useMemo(
    () =>
      item.placeholder &&
      `url(${thumbHashToDataURL(Uint8Array.from(atob(item.placeholder), (c) => c.charCodeAt(0)))})`,
    [item.placeholder],
  )
  if (item.problem || failed === url) {
    return (
      <span className={styles.unshown} title={item.problem}>
        <ImageOff size={20} />
        {item.file_name}
      </span>
    )
  }
  return (
    <img
      ref={cancelOnLeaving}
      fetchPriority={beyondScreen ? 'low' : 'high'}
      src={url}
      alt=""
      decoding="async"
      draggable={false}
      className={styles.picture}
      style={{ backgroundImage: blur }}
      onError={() => setFailed(url)}
    />
  )
}
