// The whole page goes full screen, not one element, so menus stay visible and so does the next title.
import { Maximize, Minimize } from 'lucide-react'
import { type ComponentProps, useEffect, useSyncExternalStore } from 'react'
import { IconButton } from './Button'

function subscribe(listener: () => void) {
  document.addEventListener('fullscreenchange', listener)
  return () => document.removeEventListener('fullscreenchange', listener)
}

export function toggleFullScreen() {
  if (document.fullscreenElement) void document.exitFullscreen()
  else if (document.fullscreenEnabled) void document.documentElement.requestFullscreen()
}

/** The page of a player or reader. Full screen ends with it, unless another takes its place. */
export function FullPage(props: ComponentProps<'main'>) {
  useEffect(
    () => () => {
      if (document.fullscreenElement && !document.querySelector('[data-full-page]')) toggleFullScreen()
    },
    [],
  )
  return <main {...props} data-full-page />
}

/** Renders nothing in a browser that has no full screen. */
export function FullScreenButton({ className }: { className?: string }) {
  const active = useSyncExternalStore(subscribe, () => Boolean(document.fullscreenElement))
  if (!document.fullscreenEnabled) return null
  return (
    <IconButton
      icon={active ? Minimize : Maximize}
      label={active ? 'Leave full screen' : 'Full screen'}
      className={className}
      onPress={toggleFullScreen}
    />
  )
}
