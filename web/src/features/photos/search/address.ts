import { flag, oneOf, type RawSearch, text } from '../../../address'

export interface PhotoSearch {
  q?: string
  from?: string
  to?: string
  on_day?: string
  place?: string
  camera?: string
  person?: string
  tag?: string
  kind?: 'photos' | 'personal_videos'
  favorite?: true
}

const matching = (value: unknown, pattern: RegExp) => text(value)?.match(pattern)?.[0]
const day = (value: unknown) => {
  const date = matching(value, /^\d{4}-\d\d-\d\d$/)
  return date && Number.isFinite(Date.parse(date)) ? date : undefined
}

export function parsePhotoSearch(raw: RawSearch): PhotoSearch {
  return {
    q: text(raw.q),
    from: day(raw.from),
    to: day(raw.to),
    on_day: day(`2000-${raw.on_day}`)?.slice(5),
    place: text(raw.place),
    camera: text(raw.camera),
    person: text(raw.person),
    tag: text(raw.tag),
    kind: oneOf(raw.kind, ['photos', 'personal_videos']),
    favorite: flag(raw.favorite),
  }
}

/** `centre` is a latitude, a longitude and a zoom, and `bounds` the cluster that has been pressed. */
export function parseMapSearch(raw: RawSearch): { centre?: string; bounds?: string } {
  const numbers = (value: unknown, count: number) => {
    const parts = text(value)?.split(',')
    return parts?.length === count && parts.every((part) => Number.isFinite(Number(part)))
      ? text(value)
      : undefined
  }
  return { centre: numbers(raw.centre, 3), bounds: numbers(raw.bounds, 4) }
}
