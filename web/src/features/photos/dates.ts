// A photo's date is the one on the spot, so it is read as written and never moved to the browser's zone.
import type { Item } from './feed'

const format = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat('en-GB', { ...options, timeZone: 'UTC' })
const months = format({ month: 'long', year: 'numeric' })
const days = format({ weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' })

export const monthOf = (item: Item) => item.captured_at.slice(0, 7)
export const dayOf = (item: Item) => item.captured_at.slice(0, 10)
export const monthName = (month: string) => months.format(new Date(`${month}-01`))
export const dayName = (day: string) => days.format(new Date(day))
export const momentName = (item: Item) => `${dayName(dayOf(item))}, ${item.captured_at.slice(11, 16)}`
