import { useQueries, useQuery } from '@tanstack/react-query'
import { useLocation, useNavigate } from '@tanstack/react-router'
import { ChevronLeft, ChevronRight, Download, ImageOff, X } from 'lucide-react'
import { type ComponentType, useEffect, useRef, useState } from 'react'
import { Dialog, Modal } from 'react-aria-components'
import { type RawSearch, text } from '../../address'
import { IconButton, iconButtonClass } from '../../ui/Button'
import { Loading } from '../../ui/Spinner'
import { EmptyState } from '../../ui/States'
import { Actions } from './Actions'
import { momentName, monthOf } from './dates'
import { type Item, monthQuery, type PhotoFeed } from './feed'
import type { SelectionProps } from './parts'
import styles from './Timeline.module.css'

/** The address names the open item's month too, so that any feed can find it and its neighbours. */
export function useOpenItem() {
  const navigate = useNavigate()
  const address = useLocation({ select: ({ search }) => text((search as RawSearch).photo) })
  const open = (item?: Item) =>
    void navigate({
      to: '.',
      search: (old: RawSearch) => ({ ...old, photo: item && `${monthOf(item)}.${item.id}` }),
      hash: true,
      replace: Boolean(address),
      resetScroll: false,
    })
  return { address, open }
}

interface Props {
  feed: PhotoFeed
  actions: ComponentType<SelectionProps>[]
  months: string[]
}

const swipeLength = 60

export function Viewer({ feed, actions, months }: Props) {
  const { address = '', open } = useOpenItem()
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
  const swipeFrom = useRef<number>(undefined)

  // When the open item leaves the feed, as on going to the Trash, its neighbour takes its place.
  const heir = useRef<{ item?: Item }>(undefined)
  useEffect(() => {
    if (item) heir.current = { item: next ?? previous }
    else if (heir.current) {
      open(heir.current.item)
      heir.current = undefined
    }
    const onKey = ({ key, target }: KeyboardEvent) => {
      const to = { ArrowLeft: previous, ArrowRight: next }[key]
      const dialog = (target as Element).closest('[role=dialog], [role=menu], video')
      if (to && (!dialog || dialog.hasAttribute('data-viewer'))) open(to)
    }
    window.addEventListener('keydown', onKey)
    return () => window.removeEventListener('keydown', onKey)
  })

  return (
    <Modal isOpen onOpenChange={() => open()} className={styles.viewer}>
      <Dialog aria-label={item?.file_name ?? 'Photo'} data-viewer data-theme="dark" className={styles.frame}>
        <div className={styles.tools}>
          <IconButton icon={X} label="Close" onPress={() => open()} />
          <span>{item && momentName(item)}</span>
          {item && feed.originalUrl && !feed.noDownloads && (
            <a
              href={feed.originalUrl(item)}
              download={item.file_name}
              aria-label="Download"
              title="Download"
              className={iconButtonClass()}
            >
              <Download />
            </a>
          )}
          {item && <Actions feed={feed} actions={actions} items={[item]} onDone={() => undefined} />}
        </div>
        <div
          className={styles.stage}
          onTouchStart={({ touches, target }) => {
            const free =
              touches.length === 1 &&
              (window.visualViewport?.scale ?? 1) <= 1 &&
              !(target instanceof HTMLVideoElement)
            swipeFrom.current = free ? touches[0]?.clientX : undefined
          }}
          onTouchEnd={({ changedTouches }) => {
            const moved = (changedTouches[0]?.clientX ?? 0) - (swipeFrom.current ?? Number.NaN)
            const to = moved > 0 ? previous : next
            if (to && Math.abs(moved) > swipeLength) open(to)
          }}
        >
          {item ? (
            <Shown key={item.id} item={item} feed={feed} />
          ) : queries.some(({ isPending }) => isPending) ? (
            <Loading />
          ) : (
            <EmptyState icon={ImageOff} title="This photo is not here" />
          )}
          {previous && (
            <IconButton
              icon={ChevronLeft}
              label="Previous"
              className={styles.previous}
              onPress={() => open(previous)}
            />
          )}
          {next && (
            <IconButton icon={ChevronRight} label="Next" className={styles.next} onPress={() => open(next)} />
          )}
        </div>
        {item && <Caption item={item} feed={feed} />}
      </Dialog>
    </Modal>
  )
}

function Shown({ item, feed }: { item: Item; feed: PhotoFeed }) {
  const [failed, setFailed] = useState(false)
  const onError = () => setFailed(true)
  if (item.problem || failed) {
    return (
      <EmptyState icon={ImageOff} title="This cannot be shown">
        {item.problem ?? 'Its file could not be fetched, or is of a kind that this browser does not play.'}
      </EmptyState>
    )
  }
  const large = feed.pictureUrl(item, 'large')
  if (item.kind === 'personal_videos' && feed.originalUrl) {
    return (
      // biome-ignore lint/a11y/useMediaCaption: a home video has none
      <video src={feed.originalUrl(item)} poster={large} controls autoPlay playsInline onError={onError} />
    )
  }
  return (
    <>
      <img src={feed.pictureUrl(item, 'small')} alt="" />
      <img src={large} alt={item.file_name} onError={onError} />
    </>
  )
}

function Caption({ item, feed }: { item: Item; feed: PhotoFeed }) {
  const { data } = useQuery({
    queryKey: [...feed.key, 'detail', item.id],
    queryFn: ({ signal }) => feed.detail?.(item, signal) ?? null,
  })
  const place = data?.town && `${data.town}, ${data.country} (place names: GeoNames, CC BY 4.0)`
  const facts = [
    data?.title,
    data?.description,
    item.file_name,
    data?.camera,
    ...(data?.people ?? []),
    ...(data?.tags ?? []),
    place,
  ]
  return <p className={styles.caption}>{facts.filter(Boolean).join(' · ')}</p>
}
