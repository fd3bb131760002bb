import { useQueries, useQueryClient } from '@tanstack/react-query'
import { type RefObject, useLayoutEffect, useRef, useState } from 'react'
import type { Schemas } from '../../api/types'
import { type Item, monthQuery, type PhotoFeed } from './feed'
import { estimate, justify, type Row } from './layout'

export interface PlacedMonth {
  month: string
  top: number
  height: number
  rows?: Row[]
}

const beyondScreen = 600

/** Places every month, fetches those near the screen, and keeps what is on it still as heights become known. */
export function useMonths(
  feed: PhotoFeed,
  counts: Schemas['Month'][],
  rowHeight: number,
  box: RefObject<HTMLElement | null>,
) {
  const client = useQueryClient()
  const [{ y, width, screen }, setPort] = useState({ y: 0, width: 0, screen: 0 })
  const [layouts] = useState(() => new WeakMap<Item[], ReturnType<typeof justify> & { size: string }>())
  const [wanted, setWanted] = useState('')
  const queries = useQueries({
    queries: wanted
      .split(' ')
      .filter(Boolean)
      // Their data is read from the cache below, so they must be told to report it.
      .map((month) => ({ ...monthQuery(feed, month), notifyOnChangeProps: 'all' as const })),
  })

  useLayoutEffect(() => {
    const element = box.current
    if (!element) return
    const measure = () => {
      const { top, width } = element.getBoundingClientRect()
      setPort({ y: -top, width, screen: window.innerHeight })
    }
    measure()
    const observer = new ResizeObserver(measure)
    // The page too, since what comes above the timeline moves it.
    for (const observed of [element, document.body]) observer.observe(observed)
    window.addEventListener('resize', measure)
    window.addEventListener('scroll', measure, { passive: true })
    return () => {
      observer.disconnect()
      window.removeEventListener('resize', measure)
      window.removeEventListener('scroll', measure)
    }
  }, [box])

  const target = Math.round(width < 600 ? rowHeight * 0.55 : rowHeight)
  const size = `${width} ${target}`
  let height = 0
  const months = (width > 0 ? counts : []).map(({ month, count }): PlacedMonth => {
    const items = client.getQueryData<Item[]>(monthQuery(feed, month).queryKey)
    if (items && layouts.get(items)?.size !== size)
      layouts.set(items, { ...justify(items, width, target, !feed.arranged), size })
    const layout = items && layouts.get(items)
    const placed = {
      month,
      top: height,
      height: layout?.height ?? estimate(count, width, target),
      rows: layout?.rows,
    }
    height += placed.height
    return placed
  })
  const isNear = (top: number, height: number) =>
    top + height > y - beyondScreen && top < y + screen + beyondScreen
  const near = months.filter((month) => isNear(month.top, month.height))

  const before = useRef<PlacedMonth[]>([])
  useLayoutEffect(() => {
    setWanted(near.map(({ month }) => month).join(' '))
    const at = -(box.current?.getBoundingClientRect().top ?? 0)
    const shown = before.current.filter(({ top, height }) => top + height > at && top < at + screen)
    before.current = months
    const old = shown.find(({ rows }) => rows) ?? shown[0]
    const now = months.find(({ month }) => month === old?.month)
    if (!old || !now || at <= 0) return
    const shift =
      now.top - old.top + (Math.max(at - old.top, 0) * (now.height - old.height)) / (old.height || 1)
    if (Math.abs(shift) < 1) return
    window.scrollBy({ top: shift, behavior: 'instant' })
    setPort((port) => ({ ...port, y: at + shift }))
  })

  const isOnScreen = (top: number, height: number) => top + height > y && top < y + screen
  return {
    months,
    near,
    isNear,
    isOnScreen,
    height,
    y,
    screen,
    failed: queries.find(({ isError }) => isError),
  }
}
