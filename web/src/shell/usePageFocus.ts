import { useRouter } from '@tanstack/react-router'
import { useEffect, useRef } from 'react'

/**
 * After a change of page, the keyboard and a screen reader carry on from its content; after Back,
 * from the link by which it was left. Gives the ref for the element that holds the content.
 */
export function usePageFocus() {
  const main = useRef<HTMLElement>(null)
  const router = useRouter()

  useEffect(() => {
    const leftBy = new Map<string | undefined, string>()
    const stopLeaving = router.subscribe('onBeforeNavigate', ({ fromLocation }) => {
      const link = document.activeElement
      if (link instanceof HTMLAnchorElement) leftBy.set(fromLocation?.state.__TSR_key, link.href)
    })
    const stopArriving = router.subscribe('onRendered', ({ fromLocation, toLocation, pathChanged }) => {
      const content = main.current
      if (!content || !fromLocation || !pathChanged) return
      if (document.activeElement !== content && content.contains(document.activeElement)) return
      content.focus({ preventScroll: true })
      const href = leftBy.get(toLocation.state.__TSR_key)
      if (href) returnTo(content, href)
    })
    return () => {
      stopLeaving()
      stopArriving()
    }
  }, [router])

  return main
}

/** Looks for a few frames, since a grid draws its rows only after the page has scrolled back. */
function returnTo(content: HTMLElement, href: string, framesLeft = 20) {
  requestAnimationFrame(() => {
    if (document.activeElement !== content) return
    const link = linkInView(content, href)
    if (link) link.focus({ preventScroll: true })
    else if (framesLeft > 0) returnTo(content, href, framesLeft - 1)
  })
}

function linkInView(content: HTMLElement, href: string): HTMLElement | undefined {
  return [...content.querySelectorAll('a')].find((link) => {
    if (link.href !== href) return false
    const { top, bottom } = link.getBoundingClientRect()
    return bottom > 0 && top < window.innerHeight
  })
}
