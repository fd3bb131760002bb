import { useEffect, useEffectEvent } from 'react'
import type { Shortcuts } from '../../../ui/useShortcuts'

/** Single keys for the viewer, unless a menu or dialog is open over it, or a video has the focus. */
export function useViewerKeys(shortcuts: Shortcuts) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const owner = (event.target as Element).closest('[role$=dialog], [role=menu], video')
    const action = shortcuts[event.key.length === 1 ? event.key.toLowerCase() : event.key]
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return
    if (owner && !owner.hasAttribute('data-viewer')) return
    event.preventDefault()
    action(event)
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event)
    // Before a focused menu button, which would keep the arrows to itself.
    window.addEventListener('keydown', listener, true)
    return () => window.removeEventListener('keydown', listener, true)
  }, [])
}
