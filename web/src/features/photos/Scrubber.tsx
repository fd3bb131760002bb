import type { PointerEvent } from 'react'
import { monthName } from './dates'
import styles from './Timeline.module.css'
import type { PlacedMonth } from './useMonths'

interface Props {
  months: PlacedMonth[]
  height: number
  y: number
  onMove: (y: number) => void
}

export function Scrubber({ months, height, y, onMove }: Props) {
  const index = Math.max(
    months.findLastIndex(({ top }) => top <= y + 1),
    0,
  )
  const current = months[index]
  if (!current) return null
  const percent = (at: number) => `${(100 * Math.max(at, 0)) / height}%`
  let last = -height
  const years = months.filter(({ month, top }, i) => {
    const shown = month.slice(0, 4) !== months[i - 1]?.month.slice(0, 4) && top - last > height / 25
    if (shown) last = top
    return shown
  })
  const follow = ({ currentTarget, clientY, pointerId }: PointerEvent) => {
    const track = currentTarget.getBoundingClientRect()
    if (currentTarget.hasPointerCapture(pointerId)) onMove(((clientY - track.top) / track.height) * height)
  }
  return (
    <div
      role="slider"
      tabIndex={0}
      aria-label="Date"
      aria-orientation="vertical"
      aria-valuemin={0}
      aria-valuemax={months.length - 1}
      aria-valuenow={months.length - 1 - index}
      aria-valuetext={monthName(current.month)}
      className={styles.scrubber}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId)
        follow(event)
      }}
      onPointerMove={follow}
      onKeyDown={(event) => {
        const step = {
          ArrowUp: -1,
          ArrowDown: 1,
          PageUp: -12,
          PageDown: 12,
          Home: -months.length,
          End: months.length,
        }[event.key]
        if (!step) return
        event.preventDefault()
        onMove(months[Math.min(Math.max(index + step, 0), months.length - 1)]?.top ?? 0)
      }}
    >
      {years.map(({ month, top }) => (
        <span key={month} className={styles.year} style={{ top: percent(top) }}>
          {month.slice(0, 4)}
        </span>
      ))}
      <span className={styles.thumb} style={{ top: percent(y) }}>
        <span>{monthName(current.month)}</span>
      </span>
    </div>
  )
}
