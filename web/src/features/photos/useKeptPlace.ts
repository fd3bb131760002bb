import { useRouter } from '@tanstack/react-router'
import { useEffect, useEffectEvent, useRef } from 'react'
import type { PhotoFeed } from './feed'
import type { PlacedMonth } from './useMonths'

/** Storage may be blocked or full, and then no place is kept. */
function inSession<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage)
  } catch {
    return undefined
  }
}

/**
 * Returns to the same part of the same month on Back, or on a reload. The router's own record is
 * in pixels, which mean another place once the heights of the months above have been forgotten.
 */
export function useKeptPlace(feed: PhotoFeed, months: PlacedMonth[], y: number, moveTo: (y: number) => void) {
  const { history } = useRouter()
  const key = () => `alcove.place.${history.location.state.key}.${JSON.stringify(feed.key)}`
  const returned = useRef(false)
  const laidOut = months.length > 0

  const goBack = useEffectEvent(() => {
    const [kept, share] = inSession((storage) => storage.getItem(key()))?.split(' ') ?? []
    const month = months.find(({ month }) => month === kept)
    if (month) moveTo(month.top + month.height * Number(share))
    returned.current = true
  })
  useEffect(() => {
    // After the router has had its turn.
    const frame = laidOut ? requestAnimationFrame(() => goBack()) : 0
    return () => cancelAnimationFrame(frame)
  }, [laidOut])

  const keep = useEffectEvent((y: number) => {
    const at = months.findLast(({ top }) => top <= y)
    inSession((storage) =>
      at
        ? storage.setItem(key(), `${at.month} ${(y - at.top) / (at.height || 1)}`)
        : storage.removeItem(key()),
    )
  })
  useEffect(() => {
    if (returned.current) keep(y)
  }, [y])
}
