import { useEffect, useEffectEvent } from 'react'

/** Actions by `KeyboardEvent.key`, with letters in lower case. */
export type Shortcuts = Record<string, ((event: KeyboardEvent) => void) | undefined>

const sliderKeys = /^(Arrow|Page|Home|End)/

/** Whether the focused control, or an open menu or dialog, has its own use for a key. */
function isTaken(event: KeyboardEvent): boolean {
  // Not `instanceof`: the target may belong to a book's frame, which has classes of its own.
  const within = (selector: string) => Boolean((event.target as Partial<Element>).closest?.(selector))
  if (within('[role=dialog], [role=menu], input:not([type=range]), textarea, select')) return true
  if (sliderKeys.test(event.key)) return within('[role=slider], input')
  return (event.key === ' ' && within('button')) || (event.key === 'Enter' && within('button, a'))
}

export function runShortcut(shortcuts: Shortcuts, event: KeyboardEvent) {
  const action = shortcuts[event.key.length === 1 ? event.key.toLowerCase() : event.key]
  if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return
  if (isTaken(event)) return
  event.preventDefault()
  action(event)
}

/** Single-key shortcuts for a page that fills the screen. */
export function useShortcuts(shortcuts: Shortcuts) {
  const onKey = useEffectEvent((event: KeyboardEvent) => runShortcut(shortcuts, event))
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event)
    window.addEventListener('keydown', listener)
    return () => window.removeEventListener('keydown', listener)
  }, [])
}
