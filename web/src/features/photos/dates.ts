// A photo's date is the one on the spot, so it is read as written and never moved to the browser's zone.
import type { Item } from './feed'

const format = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat('en-GB', { ...options, timeZone: 'UTC' })
const months = format({ month: 'long', year: 'numeric' })
const days = format({ weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' })

export const dayOf = (item: Item) => item.captured_at.slice(0, 10)
export const monthName = (month: string) => months.format(new Date(`${month}-01`))
export const dayName = (day: string) => days.format(new Date(day))

/** What the clock on the spot read, as a date and time field takes it. */
export const clockOf = (item: Item) => item.captured_at.slice(0, 19)

export function shiftClock(clock: string, seconds: number): string | undefined {
  const moved = new Date(Date.parse(`${clock}Z`) + seconds * 1000)
  return moved.getUTCFullYear() > 0 && moved.getUTCFullYear() < 10_000
    ? moved.toISOString().slice(0, 19)
    : undefined
}

export const clockName = (clock: string) => `${dayName(clock.slice(0, 10))}, ${clock.slice(11, 16)}`
export const momentName = (item: Item) => clockName(item.captured_at)

/** Minutes east of UTC. */
export function offsetOf({ captured_at }: Pick<Item, 'captured_at'>): number {
  const [, sign, hours = 0, minutes = 0] = captured_at.match(/([+-])(\d\d):(\d\d)$/) ?? []
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes))
}

const twoDigits = (value: number) => String(value).padStart(2, '0')

/** "+05:30". */
export function offsetName(minutes: number): string {
  const size = Math.abs(minutes)
  return `${minutes < 0 ? '-' : '+'}${twoDigits(Math.floor(size / 60))}:${twoDigits(size % 60)}`
}

/** Today, where the browser is. */
export function today(now = new Date()): string {
  return `${now.getFullYear()}-${twoDigits(now.getMonth() + 1)}-${twoDigits(now.getDate())}`
}
