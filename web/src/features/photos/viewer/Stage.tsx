import { CircleDot, ImageOff } from 'lucide-react'
import { useEffect, useEffectEvent, useState } from 'react'
import { ApiError } from '../../../api/errors'
import { Button } from '../../../ui/Button'
import { EmptyState } from '../../../ui/States'
import { useReportError } from '../../../ui/Toasts'
import type { Item, PhotoFeed } from '../feed'
import { type Swipe, useGestures } from './useGestures'
import { useViewerKeys } from './useViewerKeys'
import { Video } from './Video'
import styles from './Viewer.module.css'

const slideMs = 4000
const largeEdge = 2048

interface Props {
  item: Item
  feed: PhotoFeed
  /** Fetched once this one has come. */
  neighbours: Item[]
  onSwipe: (swipe: Swipe) => void
  /** In a slideshow: it has been shown for long enough. */
  onSeen?: () => void
}

/** One item, filling the viewer. */
export function Stage({ item, feed, neighbours, onSwipe, onSeen }: Props) {
  const reportError = useReportError()
  const [failure, setFailure] = useState<string>()
  const [loaded, setLoaded] = useState(false)
  const [moving, setMoving] = useState(false)
  const problem = item.problem ?? failure
  const isVideo = item.kind === 'personal_videos'
  const zoomable = !isVideo && !problem && item.width > 0
  const { handlers, scale, transform, isHeld, zoomBy } = useGestures(zoomable ? item : undefined, onSwipe)
  const lives = item.has_motion && !problem && feed.motionUrl
  useViewerKeys({
    '+': () => zoomBy(1.5),
    '=': () => zoomBy(1.5),
    '-': () => zoomBy(1 / 1.5),
    0: () => zoomBy(0),
    l: () => lives && setMoving(!moving),
  })

  const timed = Boolean(onSeen) && (Boolean(problem) || (loaded && !moving && scale === 1))
  const seen = useEffectEvent(() => onSeen?.())
  useEffect(() => {
    const timer = timed ? setTimeout(() => seen(), slideMs) : undefined
    return () => clearTimeout(timer)
  }, [timed])

  const animated = /\.gif$/i.test(item.file_name) && !feed.noDownloads && feed.originalUrl?.(item)
  const large = animated || feed.pictureUrl(item, 'large')
  return (
    <div {...handlers} className={styles.stage} data-zoomed={scale > 1 || undefined}>
      {problem ? (
        <EmptyState icon={ImageOff} title="This cannot be shown">
          {problem}
        </EmptyState>
      ) : (
        <div className={styles.layers} style={{ transform }} data-held={isHeld || undefined}>
          {isVideo ? (
            <Video
              item={item}
              feed={feed}
              poster={feed.pictureUrl(item, 'small')}
              aria-label={item.file_name}
              controls
              onEnded={onSeen}
              onFailure={setFailure}
            />
          ) : (
            <>
              {!loaded && <img src={feed.pictureUrl(item, 'small')} alt="" draggable={false} />}
              <img
                src={large}
                alt={item.file_name}
                draggable={false}
                onLoad={() => setLoaded(true)}
                onError={() => setFailure('Its file could not be read. Its drive may be offline.')}
              />
              {scale > 1.4 && !animated && Math.max(item.width, item.height) > largeEdge && (
                <img
                  src={feed.pictureUrl(item, 'full')}
                  alt=""
                  draggable={false}
                  onError={({ currentTarget }) => currentTarget.style.setProperty('display', 'none')}
                />
              )}
              {moving && (
                <Video
                  item={item}
                  feed={feed}
                  aria-hidden
                  onEnded={() => setMoving(false)}
                  onFailure={(detail) => {
                    setMoving(false)
                    reportError(new ApiError(422, { detail }))
                  }}
                />
              )}
            </>
          )}
        </div>
      )}
      {lives && (
        <Button
          size="small"
          icon={CircleDot}
          aria-pressed={moving}
          className={styles.live}
          onPress={() => setMoving(!moving)}
        >
          Live
        </Button>
      )}
      {loaded &&
        neighbours
          .filter(({ kind, problem }) => kind === 'photos' && !problem)
          .map((next) => (
            <img key={next.id} src={feed.pictureUrl(next, 'large')} alt="" fetchPriority="low" hidden />
          ))}
    </div>
  )
}
