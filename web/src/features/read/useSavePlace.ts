import { useEffect, useState } from 'react'
import type { ProgressUpdate } from '../../api/types'
import { useOutbox } from '../../progress/ProgressProvider'
import { Sitting } from '../../progress/sitting'

/** Where someone stopped, or left a mark. */
export interface SavedPlace {
  file_id?: string | null
  cfi?: string | null
  page?: number | null
  percent: number
}

/** A page that stays open longer than this has been walked away from. */
const longestPageSeconds = 300

/** Gives the function that saves a reader's place, with the time spent reading on the way to it. */
export function useSavePlace(workId: string, fileId: string): (place: ProgressUpdate) => void {
  const outbox = useOutbox()
  const [clock] = useState(() => ({ sitting: new Sitting(), since: Date.now() }))

  useEffect(() => {
    const restart = () => {
      clock.since = Date.now()
    }
    document.addEventListener('visibilitychange', restart)
    return () => document.removeEventListener('visibilitychange', restart)
  }, [clock])

  return (place) => {
    clock.sitting.add(Math.max(0, Math.min((Date.now() - clock.since) / 1000, longestPageSeconds)))
    clock.since = Date.now()
    outbox.note(workId, { ...place, file_id: fileId, sitting: clock.sitting.report })
  }
}
