import { useQueryClient } from '@tanstack/react-query'
import { useRef, useState } from 'react'
import type { Schemas } from '../../api/types'
import { useReportError } from '../../ui/Toasts'
import { groupOf, type Item, monthQuery, type PhotoFeed } from './feed'

export type Selection = ReturnType<typeof useSelection>

/** Which of a feed's items are selected. A range may cross months that have never been on screen. */
export function useSelection(feed: PhotoFeed, counts: Schemas['Month'][]) {
  const client = useQueryClient()
  const reportError = useReportError()
  const [selected, setSelected] = useState(new Map<string, Item>())
  const anchor = useRef<Item>(undefined)
  /** Counts the clearings, so that a range that arrives after one is dropped. */
  const round = useRef(0)

  const set = (items: Item[], on: boolean) =>
    setSelected((old) => {
      const next = new Map(old)
      for (const item of items) on ? next.set(item.id, item) : next.delete(item.id)
      return next
    })
  function takeFrom(months: Schemas['Month'][], pick: (items: Item[]) => Item[]) {
    const began = round.current
    Promise.all(months.map(({ month }) => client.fetchQuery(monthQuery(feed, month)))).then(
      (fetched) => began === round.current && set(pick(fetched.flat()), true),
      reportError,
    )
  }
  function takeBetween(ends: Item[]) {
    const [earliest = '', latest = ''] = ends.map((end) => groupOf(feed, end)).sort()
    takeFrom(
      counts.filter(({ month }) => month >= earliest && month <= latest),
      (items) => {
        const places = ends.map((end) => items.findIndex(({ id }) => id === end.id)).filter((at) => at >= 0)
        return items.slice(Math.min(...places), Math.max(...places) + 1)
      },
    )
  }
  return {
    selected,
    set,
    /** With `extend`, all from the last one pressed to this one are taken. */
    toggle(item: Item, extend: boolean) {
      if (extend && anchor.current && selected.size > 0) takeBetween([anchor.current, item])
      else set([item], !selected.has(item.id))
      anchor.current = item
    },
    takeBetween,
    takeAll: () => takeFrom(counts, (items) => items),
    clear() {
      round.current++
      anchor.current = undefined
      setSelected(new Map())
    },
  }
}
