import { useQuery } from '@tanstack/react-query'
import { X } from 'lucide-react'
import { type ComponentType, type KeyboardEvent, type ReactNode, use, useRef } from 'react'
import type { Schemas } from '../../api/types'
import { IconButton } from '../../ui/Button'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useShortcuts } from '../../ui/useShortcuts'
import { Actions } from './Actions'
import { dayName, dayOf } from './dates'
import { DensityContext, densities } from './density'
import type { Item, PhotoFeed } from './feed'
import { neighbour, type Row } from './layout'
import type { SelectionProps } from './parts'
import { Scrubber } from './Scrubber'
import { Tick, Tile } from './Tile'
import styles from './Timeline.module.css'
import { useKeptPlace } from './useKeptPlace'
import { useMonths } from './useMonths'
import { useSelection } from './useSelection'
import { useOpenItem } from './viewer/useOpenItem'
import { Viewer } from './viewer/Viewer'

const headerRoom = 72
/** Selecting everything fetches everything. */
const mostSelectedAtOnce = 20_000

interface Props {
  feed: PhotoFeed
  empty: ReactNode
  /** What can be done with a selection, beside the changes that a changeable feed allows. */
  actions?: ComponentType<SelectionProps>[]
}

/** A feed's photos by day, with selection and the viewer. Only what is near the screen is in the page. */
export function Timeline({ empty, feed, actions = [] }: Props) {
  const counts = useQuery({ queryKey: [...feed.key, 'months'], queryFn: ({ signal }) => feed.months(signal) })
  const opening = useOpenItem(feed)
  if (!counts.data)
    return counts.error ? <ErrorState error={counts.error} onRetry={counts.refetch} /> : <Loading />
  return (
    <>
      {counts.data.length === 0 ? (
        empty
      ) : (
        <Months
          key={JSON.stringify(feed.key)}
          feed={feed}
          actions={actions}
          counts={counts.data}
          onOpen={opening.open}
        />
      )}
      {opening.address && (
        <Viewer feed={feed} actions={actions} months={counts.data.map(({ month }) => month)} {...opening} />
      )}
    </>
  )
}

interface MonthsProps extends Required<Omit<Props, 'empty'>> {
  counts: Schemas['Month'][]
  onOpen: (item: Item) => void
}

function Months({ feed, actions, counts, onOpen }: MonthsProps) {
  const box = useRef<HTMLDivElement>(null)
  const { rowHeight } = densities[use(DensityContext)]
  const { months, near, isNear, isOnScreen, height, y, screen, failed } = useMonths(
    feed,
    counts,
    rowHeight,
    box,
  )
  const moveTo = (to: number) =>
    window.scrollBy({ top: to + (box.current?.getBoundingClientRect().top ?? 0), behavior: 'instant' })
  useKeptPlace(feed, months, y, moveTo)
  const selection = useSelection(feed, counts)
  const { selected, clear } = selection
  const selectable = feed.changeable || feed.own || actions.length > 0
  const total = counts.reduce((sum, { count }) => sum + count, 0)
  const takeAll = total <= mostSelectedAtOnce && selected.size < total ? selection.takeAll : undefined
  useShortcuts({ Escape: clear })

  const rows = near.flatMap(({ top, rows = [] }) =>
    rows.filter((row) => isNear(top + row.top, row.height)).map((row) => ({ ...row, top: top + row.top })),
  )

  function onKey(event: KeyboardEvent, item: Item) {
    const commanding = event.ctrlKey || event.metaKey
    const to = commanding || event.altKey ? undefined : neighbour(rows, item.id, event.key)
    if (to) {
      const tile = box.current?.querySelector<HTMLElement>(`[data-item="${to.id}"]`)
      tile?.focus({ preventScroll: true })
      tile?.scrollIntoView({ block: 'nearest' })
      if (selectable && event.shiftKey) selection.takeBetween([item, to])
    } else if (selectable && commanding && event.key === 'a') takeAll?.()
    else if (selectable && !commanding && event.key.toLowerCase() === 'x')
      selection.toggle(item, event.shiftKey)
    else return
    event.preventDefault()
  }

  function heading({ day, left }: Row['headings'][number], { top, height }: Row) {
    const name = day[0] && dayName(dayOf(day[0]))
    const all = day.every(({ id }) => selected.has(id))
    return (
      <div key={name} className={styles.day} style={{ top, left, height }}>
        <h2>{name}</h2>
        {selectable && (
          <Tick label={`Select all of ${name}`} on={all} onPress={() => selection.set(day, !all)} />
        )}
      </div>
    )
  }

  return (
    <div className={styles.timeline}>
      <div
        ref={box}
        className={styles.months}
        style={{ height }}
        data-selecting={selected.size > 0 || undefined}
      >
        {near.map(
          ({ month, top, height, rows }) =>
            !rows && <div key={month} className={styles.awaited} style={{ top, height }} />,
        )}
        {rows.flatMap((row) => [
          ...row.headings.map((each) => heading(each, row)),
          ...row.tiles.map(({ item, left, width }) => (
            <Tile
              key={item.id}
              item={item}
              feed={feed}
              place={{ top: row.top, left, width, height: row.height }}
              beyondScreen={!isOnScreen(row.top, row.height)}
              selection={selectable ? selection : undefined}
              onOpen={() => onOpen(item)}
              onKeyDown={(event) => onKey(event, item)}
            />
          )),
        ])}
      </div>
      {/* Its room is kept even while it is absent, since its coming would narrow the rows and could send it away again. */}
      {counts.length > 1 && (
        <div className={styles.rail}>
          {height > 2 * screen && (
            <Scrubber
              months={months}
              height={height}
              y={y + headerRoom}
              onMove={(to) => moveTo(to - headerRoom)}
            />
          )}
        </div>
      )}
      {failed && (
        <div className={styles.bar}>
          <ErrorState error={failed.error} onRetry={failed.refetch} />
        </div>
      )}
      {selected.size > 0 && (
        <section aria-label="Selection" className={styles.bar}>
          <IconButton icon={X} label="Clear selection" onPress={clear} />
          <strong role="status">{selected.size.toLocaleString('en-GB')} selected</strong>
          <Actions
            feed={feed}
            actions={actions}
            items={[...selected.values()]}
            onDone={clear}
            onSelectAll={takeAll}
          />
        </section>
      )}
    </div>
  )
}
