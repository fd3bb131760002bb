/** A position as a player shows it: "3:07" or "1:02:03". */
export function formatClock(seconds: number): string {
  const whole = Number.isFinite(seconds) ? Math.max(0, Math.floor(seconds)) : 0
  const hours = Math.floor(whole / 3600)
  const minutes = Math.floor(whole / 60) % 60
  const pad = (value: number) => String(value).padStart(2, '0')
  return hours > 0 ? `${hours}:${pad(minutes)}:${pad(whole % 60)}` : `${minutes}:${pad(whole % 60)}`
}

/** A length as a person says it: "45 sec", "52 min" or "1 hr 48 min". */
export function formatDuration(seconds: number): string {
  if (Math.round(seconds) < 60) return `${Math.max(0, Math.round(seconds))} sec`
  const minutes = Math.round(seconds / 60)
  if (minutes < 60) return `${minutes} min`
  const hours = `${Math.floor(minutes / 60)} hr`
  return minutes % 60 === 0 ? hours : `${hours} ${minutes % 60} min`
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return formatCount(bytes, 'byte')
  let value = bytes / 1000
  for (const unit of ['kB', 'MB', 'GB']) {
    if (value < 999.5) return `${Number(value.toPrecision(3))} ${unit}`
    value /= 1000
  }
  return `${Number(value.toPrecision(3))} TB`
}

/** "1 file" or "1,204 files". */
export function formatCount(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en-GB')} ${count === 1 ? one : many}`
}

/** How long ago a moment was: "just now", "5 minutes ago", "3 days ago". */
export function formatAgo(moment: string, now = Date.now()): string {
  const minutes = Math.floor((now - Date.parse(moment)) / 60_000)
  if (minutes < 1) return 'just now'
  if (minutes < 60) return `${formatCount(minutes, 'minute')} ago`
  if (minutes < 24 * 60) return `${formatCount(Math.floor(minutes / 60), 'hour')} ago`
  return `${formatCount(Math.floor(minutes / (24 * 60)), 'day')} ago`
}

/** A moment's day, where the browser is: "25 March 2027". */
export function formatDate(moment: string): string {
  return new Date(moment).toLocaleDateString('en-GB', { dateStyle: 'long' })
}

/** Joins the facts that are known with a middle dot. */
export function joinFacts(...facts: (string | number | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(' · ')
}

/** The first letters of a name's first and last words, passing over a band's "The". */
export function initials(name: string): string {
  const letters = name
    .replace(/^the\s+/i, '')
    .split(/\s+/)
    .flatMap((word) => word.match(/[\p{L}\p{N}]/u)?.[0] ?? [])
  return `${letters[0] ?? ''}${letters.slice(1).at(-1) ?? ''}`.toUpperCase()
}

export function languageName(code: string): string {
  try {
    return new Intl.DisplayNames('en-GB', { type: 'language' }).of(code) ?? code
  } catch {
    return code
  }
}

/** The seconds of "3:07", "1:02:03" or "45". */
export function parseClock(text: string): number | undefined {
  if (!/^\d+(:[0-5]?\d){0,2}$/.test(text.trim())) return undefined
  return text.split(':').reduce((sum, part) => sum * 60 + Number(part), 0)
}

/** A date known to the year, month or day: "1911", "March 1911" or "4 March 1911". */
export function formatPartialDate(date: string): string {
  const [, before, year, month, day] = date.match(/^(-?)(\d+)(?:-(\d\d))?(?:-(\d\d))?$/) ?? []
  if (!year) return date
  const monthName =
    Number(month) && new Date(2000, Number(month) - 1).toLocaleString('en-GB', { month: 'long' })
  return [Number(day), monthName, Number(year), before && 'BC'].filter(Boolean).join(' ')
}

/** "A, B and C". */
export function formatList(items: string[]): string {
  return new Intl.ListFormat('en-GB').format(items)
}
