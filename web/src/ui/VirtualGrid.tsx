import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query'
import { useElementScrollRestoration } from '@tanstack/react-router'
import { useWindowVirtualizer } from '@tanstack/react-virtual'
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react'
import type { Shape } from './Artwork'
import { type GridLayout, gridLayout } from './gridLayout'
import { Loading } from './Spinner'
import { ErrorState } from './States'
import styles from './VirtualGrid.module.css'

interface Props<T> {
  label: string
  query: UseInfiniteQueryResult<InfiniteData<{ items: T[] }>>
  shape: Shape | 'row'
  empty: ReactNode
  children: (item: T) => ReactNode
}

/** A grid of any length that scrolls with the page, draws only what is near, and fetches as it goes. */
export function VirtualGrid<T extends { id: string }>({ empty, shape, ...props }: Props<T>) {
  const { query } = props
  const items = useMemo(() => query.data?.pages.flatMap((page) => page.items) ?? [], [query.data])
  const [frame, box] = useBox()

  return (
    <div ref={frame}>
      {query.isPending && <Loading />}
      {query.isSuccess && items.length === 0 && empty}
      {box && items.length > 0 && (
        <Rows {...props} items={items} top={box.top} layout={gridLayout(box.width, shape, box.rem)} />
      )}
      {query.isError && (items.length === 0 || query.isFetchNextPageError) && (
        <ErrorState error={query.error} onRetry={items.length === 0 ? query.refetch : query.fetchNextPage} />
      )}
    </div>
  )
}

function useBox() {
  const frame = useRef<HTMLDivElement>(null)
  const [box, setBox] = useState<{ width: number; top: number; rem: number }>()
  useLayoutEffect(() => {
    const element = frame.current
    if (!element) return
    const measure = () => {
      const { width, top } = element.getBoundingClientRect()
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize)
      if (width > 0) setBox({ width, top: top + window.scrollY, rem })
    }
    measure()
    const observer = new ResizeObserver(measure)
    // The page as a whole, since what loads above the grid moves it.
    observer.observe(document.body)
    observer.observe(element)
    return () => observer.disconnect()
  }, [])
  return [frame, box] as const
}

const rowsAhead = 6

interface RowsProps<T> extends Pick<Props<T>, 'label' | 'query' | 'children'> {
  items: T[]
  top: number
  layout: GridLayout
}

function Rows<T extends { id: string }>({ label, query, items, top, layout, children }: RowsProps<T>) {
  const { columns, gap, rowHeight } = layout
  const count = Math.ceil(items.length / columns)
  const saved = useElementScrollRestoration({ getElement: () => window })
  const virtualizer = useWindowVirtualizer({
    count,
    estimateSize: () => rowHeight,
    // A new key function is what makes the virtualizer forget the old row height.
    getItemKey: useCallback((row: number) => `${rowHeight}:${row}`, [rowHeight]),
    scrollMargin: top,
    initialOffset: () => saved?.scrollY ?? window.scrollY,
    overscan: 3,
  })
  const rows = virtualizer.getVirtualItems()
  const first = rows[0]?.index ?? 0
  const last = rows.at(-1)?.index ?? 0

  const { hasNextPage, isFetching, isFetchNextPageError, fetchNextPage } = query
  const wantsMore = hasNextPage && !isFetching && !isFetchNextPageError && last + rowsAhead >= count
  useEffect(() => {
    if (wantsMore && items.length > 0) void fetchNextPage()
  }, [wantsMore, items.length, fetchNextPage])

  return (
    <ul
      aria-label={label}
      aria-busy={query.isPlaceholderData}
      className={styles.grid}
      style={{
        gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
        gridAutoRows: rowHeight,
        columnGap: gap,
        height: count * rowHeight,
        paddingTop: first * rowHeight,
      }}
    >
      {items.slice(first * columns, (last + 1) * columns).map((item, index) => (
        <li
          key={item.id}
          aria-posinset={first * columns + index + 1}
          aria-setsize={hasNextPage ? -1 : items.length}
        >
          {children(item)}
        </li>
      ))}
    </ul>
  )
}
