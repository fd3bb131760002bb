// The whole page goes full screen, not one element, so menus stay visible and so does the next title.
import { Maximize, Minimize } from 'lucide-react'
import { type ComponentProps, type MouseEvent, useEffect, useSyncExternalStore } from 'react'
import { IconButton } from './Button'
import { classes } from './classes'
import styles from './fullScreen.module.css'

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
      if (document.fullscreenElement && !document.querySelector(`.${styles.page}`)) toggleFullScreen()
    },
    [],
  )
  return (
    <main
      {...props}
      className={classes(styles.page, props.className)}
      onClickCapture={releaseClickedButton}
    />
  )
}

/** Left with the focus, a clicked button would take the next Space from playing or turning the page. */
function releaseClickedButton({ detail, target, currentTarget }: MouseEvent) {
  const button = (target as Element).closest<HTMLElement>('button:not([aria-expanded])')
  if (detail > 0 && button && currentTarget.contains(button)) button.blur()
}

/** Menus and dialogs are drawn outside the page, so a page with its own theme lends it to them. */
export function useOverlayTheme(theme: 'light' | 'dark' | undefined) {
  useEffect(() => {
    if (!theme) return
    document.body.dataset.theme = theme
    return () => document.body.removeAttribute('data-theme')
  }, [theme])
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
