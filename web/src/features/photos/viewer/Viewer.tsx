import { useQueries, useQuery } from '@tanstack/react-query'
import { ArrowLeft, ChevronLeft, ChevronRight, ImageOff, Info, Pause, Play } from 'lucide-react'
import { type ComponentType, useEffect, useRef, useState } from 'react'
import { Dialog, Modal } from 'react-aria-components'
import { IconButton } from '../../../ui/Button'
import { toggleFullScreen, useOverlayTheme } from '../../../ui/fullScreen'
import { MenuItem } from '../../../ui/Menu'
import { Loading } from '../../../ui/Spinner'
import { EmptyState, ErrorState } from '../../../ui/States'
import { Actions } from '../Actions'
import { momentName } from '../dates'
import { detailQuery, groupOf, type Item, monthQuery, type PhotoFeed } from '../feed'
import type { SelectionProps } from '../parts'
import { Details } from './Details'
import { Stage } from './Stage'
import type { Opening } from './useOpenItem'
import { useViewerKeys } from './useViewerKeys'
import styles from './Viewer.module.css'

interface Props extends Opening {
  feed: PhotoFeed
  actions: ComponentType<SelectionProps>[]
  months: string[]
}

/** The item in the address, among those of its own month and the two beside it. */
function useNeighbours({ feed, months, address = '', open, close }: Props) {
  const [month = '', id] = address.split('.')
  const around = [
    months.findLast((other) => other > month),
    months.find((other) => other === month),
    months.find((other) => other < month),
  ]
  const queries = useQueries({
    queries: around.filter((month) => month !== undefined).map((month) => monthQuery(feed, month)),
  })
  const items = queries.flatMap(({ data }) => data ?? [])
  const index = items.findIndex((item) => item.id === id)
  const item = items[index]
  const [previous, next] = item ? [items[index - 1], items[index + 1]] : []
  const fetching = queries.some(({ isFetching }) => isFetching)

  // When it leaves, as for the Trash, a neighbour takes its place. When its date is corrected, it is followed.
  const last = useRef<{ item: Item; heir?: Item }>(undefined)
  const left = !item && last.current?.item.id === id ? last.current : undefined
  const fresh = useQuery({
    ...detailQuery(feed, left?.item ?? item ?? ({} as Item)),
    enabled: Boolean(left ?? item),
  })
  useEffect(() => {
    if (item) last.current = { item, heir: next ?? previous }
    if (!left || fetching || fresh.isFetching) return
    last.current = undefined
    const to = fresh.data && groupOf(feed, fresh.data) !== month ? fresh.data : left.heir
    if (to) open(to)
    else close()
  })
  return {
    item: item ?? left?.item,
    previous,
    next,
    caption: fresh.data?.title || fresh.data?.description,
    fetching,
    failed: queries.find(({ isError }) => isError),
  }
}

export function Viewer(props: Props) {
  const { feed, actions, open, close } = props
  const { item, previous, next, caption, fetching, failed } = useNeighbours(props)
  const [detailed, setDetailed] = useState(false)
  const [sliding, setSliding] = useState(false)
  const step = (to?: Item) => () => to && open(to)
  const toggleDetails = () => setDetailed(!detailed)
  useOverlayTheme('dark')
  useViewerKeys({
    ArrowLeft: step(previous),
    ArrowRight: step(next),
    i: toggleDetails,
    s: () => setSliding(!sliding),
  })
  useEffect(() => {
    if (!sliding) return
    const follow = () => setSliding(Boolean(document.fullscreenElement))
    const awake = navigator.wakeLock?.request().catch(() => undefined)
    if (!document.fullscreenElement) toggleFullScreen()
    document.addEventListener('fullscreenchange', follow)
    return () => {
      document.removeEventListener('fullscreenchange', follow)
      if (document.fullscreenElement) toggleFullScreen()
      void awake?.then((lock) => lock?.release())
    }
  }, [sliding])

  return (
    <Modal isOpen onOpenChange={sliding ? () => setSliding(false) : close} className={styles.viewer}>
      <Dialog aria-label={item?.file_name ?? 'Photo'} data-viewer data-theme="dark" className={styles.frame}>
        {sliding ? (
          <IconButton
            icon={Pause}
            label="Stop slideshow"
            autoFocus
            className={styles.stop}
            onPress={() => setSliding(false)}
          />
        ) : (
          <div className={styles.tools}>
            <IconButton icon={ArrowLeft} label="Close" onPress={close} />
            <span className={styles.moment}>{item && momentName(item)}</span>
            {item && (
              <>
                <IconButton icon={Info} label="Details" aria-pressed={detailed} onPress={toggleDetails} />
                <Actions feed={feed} actions={actions} items={[item]} onDone={() => undefined}>
                  {next && (
                    <MenuItem icon={Play} onAction={() => setSliding(true)}>
                      Slideshow
                    </MenuItem>
                  )}
                </Actions>
              </>
            )}
          </div>
        )}
        <div className={styles.body}>
          <div className={styles.room} data-sliding={sliding || undefined}>
            {item ? (
              <Stage
                key={item.id}
                item={item}
                feed={feed}
                neighbours={[next, previous].filter((other) => other !== undefined)}
                onSwipe={(swipe) => ({ previous: step(previous), next: step(next), close })[swipe]()}
                onSeen={sliding ? (next ? step(next) : () => setSliding(false)) : undefined}
              />
            ) : fetching ? (
              <Loading />
            ) : failed ? (
              <ErrorState error={failed.error} onRetry={failed.refetch} />
            ) : (
              <EmptyState icon={ImageOff} title="This photo is not here" />
            )}
            {previous && !sliding && (
              <IconButton
                icon={ChevronLeft}
                label="Previous"
                className={styles.previous}
                onPress={step(previous)}
              />
            )}
            {next && !sliding && (
              <IconButton icon={ChevronRight} label="Next" className={styles.next} onPress={step(next)} />
            )}
            {caption && item?.kind === 'photos' && !detailed && (
              <p dir="auto" className={styles.caption}>
                {caption}
              </p>
            )}
          </div>
          {item && detailed && !sliding && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus
            <section aria-label="Details" tabIndex={0} className={styles.details}>
              <Details item={item} feed={feed} />
            </section>
          )}
        </div>
      </Dialog>
    </Modal>
  )
}
