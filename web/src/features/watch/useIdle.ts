import { useCallback, useEffect, useRef, useState } from 'react'

const idleAfterMs = 3000

/** Whether the viewer has left the controls alone for a few seconds. */
export function useIdle() {
  const [idle, setIdle] = useState(false)
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)

  const wake = useCallback(() => {
    setIdle(false)
    clearTimeout(timer.current)
    timer.current = setTimeout(() => setIdle(true), idleAfterMs)
  }, [])

  useEffect(() => {
    wake()
    window.addEventListener('keydown', wake, true)
    return () => {
      window.removeEventListener('keydown', wake, true)
      clearTimeout(timer.current)
    }
  }, [wake])

  return { idle, wake, rest: () => setIdle(true) }
}
