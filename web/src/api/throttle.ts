/** Runs at once, then at most once an interval; the last call is never lost. */
export function throttle(run: () => void, intervalMs: number) {
  let timer: ReturnType<typeof setTimeout> | undefined
  let waiting = false

  function call() {
    if (timer !== undefined) {
      waiting = true
      return
    }
    waiting = false
    timer = setTimeout(() => {
      timer = undefined
      if (waiting) call()
    }, intervalMs)
    run()
  }

  return { call, cancel: () => clearTimeout(timer) }
}
