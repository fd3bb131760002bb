import { useQuery, useQueryClient } from '@tanstack/react-query'
import { Check, Heart, X } from 'lucide-react'
import { type ComponentType, type ReactNode, useRef, useState } from 'react'
import type { Schemas } from '../../api/types'
import { IconButton } from '../../ui/Button'
import { formatClock } from '../../ui/format'
import { usePreference } from '../../ui/preference'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useReportError } from '../../ui/Toasts'
import { useShortcuts } from '../../ui/useShortcuts'
import { Actions } from './Actions'
import { dayName, dayOf, momentName, monthOf } from './dates'
import { densityPreference, rowHeights } from './density'
import { type Item, monthQuery, type PhotoFeed } from './feed'
import type { SelectionProps } from './parts'
import { Scrubber } from './Scrubber'
import { Thumbnail } from './Thumbnail'
import styles from './Timeline.module.css'
import { useMonths } from './useMonths'
import { useOpenItem, Viewer } from './Viewer'

interface Props {
  feed: PhotoFeed
  empty: ReactNode
  /** What can be done with a selection, beside the changes that a changeable feed allows. */
  actions?: ComponentType<SelectionProps>[]
}

/** A feed's photos by day, with selection and the viewer. Only what is near the screen is in the page. */
export function Timeline({ empty, ...props }: Props) {
  const { feed } = props
  const counts = useQuery({ queryKey: [...feed.key, 'months'], queryFn: ({ signal }) => feed.months(signal) })
  if (!counts.data)
    return counts.error ? <ErrorState error={counts.error} onRetry={counts.refetch} /> : <Loading />
  return counts.data.length === 0 ? (
    empty
  ) : (
    <Months key={JSON.stringify(feed.key)} {...props} counts={counts.data} />
  )
}

function Months({ feed, actions = [], counts }: Omit<Props, 'empty'> & { counts: Schemas['Month'][] }) {
  const client = useQueryClient()
  const reportError = useReportError()
  const box = useRef<HTMLDivElement>(null)
  const [density] = usePreference(densityPreference)
  const { months, near, isNear, height, y, screen, failed } = useMonths(
    feed,
    counts,
    rowHeights[density],
    box,
  )
  const { address, open } = useOpenItem()
  const [selected, setSelected] = useState(new Map<string, Item>())
  const anchor = useRef<Item>(undefined)
  const selectable = feed.changeable || actions.length > 0
  const clear = () => {
    anchor.current = undefined
    setSelected(new Map())
  }
  useShortcuts({ Escape: clear })

  const select = (items: Item[], on: boolean) =>
    setSelected((old) => {
      const next = new Map(old)
      for (const item of items) on ? next.set(item.id, item) : next.delete(item.id)
      return next
    })
  async function selectBetween(a: Item, b: Item) {
    const [earliest = '', latest = ''] = [monthOf(a), monthOf(b)].sort()
    const crossed = counts.filter(({ month }) => month >= earliest && month <= latest)
    const items = (
      await Promise.all(crossed.map(({ month }) => client.ensureQueryData(monthQuery(feed, month))))
    ).flat()
    const ends = [a, b].map((end) => items.findIndex(({ id }) => id === end.id)).filter((at) => at >= 0)
    select(items.slice(Math.min(...ends), Math.max(...ends) + 1), true)
  }
  function toggle(item: Item, extend: boolean) {
    if (extend && anchor.current) selectBetween(anchor.current, item).catch(reportError)
    else select([item], !selected.has(item.id))
    anchor.current = item
  }

  return (
    <div className={styles.timeline}>
      <div
        ref={box}
        className={styles.months}
        style={{ height }}
        data-selecting={selected.size > 0 || undefined}
      >
        {near.map(({ month, top, height, rows }) =>
          rows ? (
            rows
              .filter((row) => isNear(top + row.top, row.height))
              .flatMap(({ day, tiles, ...row }) => {
                if (day?.[0]) {
                  const name = dayName(dayOf(day[0]))
                  const all = day.every(({ id }) => selected.has(id))
                  return (
                    <div key={name} className={styles.day} style={{ top: top + row.top, height: row.height }}>
                      <h2>{name}</h2>
                      {selectable && (
                        <Tick label={`Select all of ${name}`} on={all} onPress={() => select(day, !all)} />
                      )}
                    </div>
                  )
                }
                return tiles.map(({ item, left, width }) => (
                  <div
                    key={item.id}
                    className={styles.tile}
                    style={{ top: top + row.top, left, width, height: row.height }}
                  >
                    <button
                      type="button"
                      aria-label={`${item.kind === 'photos' ? 'Photo' : 'Video'} ${item.file_name}, ${momentName(item)}`}
                      className={styles.open}
                      onClick={({ shiftKey }) =>
                        selectable && (shiftKey || selected.size > 0) ? toggle(item, shiftKey) : open(item)
                      }
                    >
                      <Thumbnail item={item} feed={feed} />
                    </button>
                    <span className={styles.badges} aria-hidden>
                      {item.favorite && <Heart size={14} fill="currentColor" />}
                      {item.duration_seconds ? formatClock(item.duration_seconds) : item.has_raw && 'RAW'}
                    </span>
                    {selectable && (
                      <Tick
                        label={`Select ${item.file_name}`}
                        on={selected.has(item.id)}
                        onPress={(extend) => toggle(item, extend)}
                      />
                    )}
                  </div>
                ))
              })
          ) : (
            <div key={month} className={styles.awaited} style={{ top, height }} />
          ),
        )}
      </div>
      {months.length > 1 && height > 2 * screen && (
        <Scrubber
          months={months}
          height={height}
          y={y + headerRoom}
          onMove={(to) =>
            window.scrollBy({
              top: to - headerRoom + (box.current?.getBoundingClientRect().top ?? 0),
              behavior: 'instant',
            })
          }
        />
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
          <Actions feed={feed} actions={actions} items={[...selected.values()]} onDone={clear} />
        </section>
      )}
      {address && <Viewer feed={feed} actions={actions} months={counts.map(({ month }) => month)} />}
    </div>
  )
}

const headerRoom = 72

function Tick({ label, on, onPress }: { label: string; on: boolean; onPress: (extend: boolean) => void }) {
  return (
    <button
      type="button"
      aria-label={label}
      aria-pressed={on}
      className={styles.tick}
      onClick={(event) => onPress(event.shiftKey)}
    >
      <Check size={14} strokeWidth={3} />
    </button>
  )
}
