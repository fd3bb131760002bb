// How keys, taps, swipes and the wheel turn a page, the same in every reader.
import { toggleFullScreen } from '../../ui/fullScreen'
import type { Shortcuts } from '../../ui/useShortcuts'

/** Forwards or backwards through the story, whichever way its pages run. */
export type Step = 1 | -1

export interface Turning {
  rightToLeft: boolean
  turn(step: Step): void
  toggleControls(): void
  leave(): void
}

function rightwards({ rightToLeft }: Turning, direction: number): Step {
  return direction > 0 !== rightToLeft ? 1 : -1
}

export function turningShortcuts(reader: Turning): Shortcuts {
  return {
    ArrowLeft: () => reader.turn(rightwards(reader, -1)),
    ArrowRight: () => reader.turn(rightwards(reader, 1)),
    ArrowUp: () => reader.turn(-1),
    ArrowDown: () => reader.turn(1),
    PageUp: () => reader.turn(-1),
    PageDown: () => reader.turn(1),
    ' ': ({ shiftKey }) => reader.turn(shiftKey ? -1 : 1),
    f: toggleFullScreen,
    Escape: () => (document.fullscreenElement ? toggleFullScreen() : reader.leave()),
  }
}

/** The share of the window at each side in which a tap turns the page. */
const edgeShare = 0.3
const swipePixels = 50
/** A trackpad's flick goes on sending events; a pause this long marks a new one. */
const wheelPauseMs = 120

interface Gestures {
  signal: AbortSignal
  /** False where the pages follow the finger by themselves. */
  swipe: boolean
  /** Whether a mouse here is for selecting text, and so never turns the page. */
  selectable?: boolean
}

/** Someone who has pinched into a page is moving around it, not leaving it. */
function isZoomed(): boolean {
  return (window.visualViewport?.scale ?? 1) > 1.01
}

/** Where an event lies across the window, from 0 to 1, even when it comes from a book's frame. */
function across({ clientX, view }: MouseEvent): number {
  const frame = view === window ? undefined : view?.frameElement?.getBoundingClientRect()
  const x = frame && view ? frame.left + (clientX * frame.width) / view.innerWidth : clientX
  return x / window.innerWidth
}

/** Turns pages by tap and swipe on an element, or on the document of a book's frame. */
export function watchTouch(surface: HTMLElement | Document, reader: () => Turning, gestures: Gestures) {
  const { signal, swipe, selectable } = gestures
  const on = <Type extends keyof GlobalEventHandlersEventMap>(
    type: Type,
    listener: (event: GlobalEventHandlersEventMap[Type]) => void,
  ) => surface.addEventListener(type, listener as EventListener, { signal, passive: true })
  const hasSelection = () => (surface.ownerDocument ?? surface).getSelection()?.type === 'Range'
  let press = { byMouse: false, endsSelection: false }
  let start: Touch | undefined

  on('pointerdown', ({ pointerType }) => {
    press = { byMouse: pointerType === 'mouse', endsSelection: hasSelection() }
  })
  on('click', (event) => {
    const onControl = (event.target as Partial<Element>).closest?.('a[href], button, summary, audio, video')
    if (onControl || event.defaultPrevented || press.endsSelection || hasSelection()) return
    const x = across(event)
    const turns = (x < edgeShare || x > 1 - edgeShare) && !isZoomed() && !(selectable && press.byMouse)
    if (turns) reader().turn(rightwards(reader(), x - 0.5))
    else reader().toggleControls()
  })
  if (!swipe) return
  on('touchstart', ({ touches }) => {
    start = touches.length === 1 ? touches[0] : undefined
  })
  on('touchend', ({ changedTouches: [end] }) => {
    if (!start || !end || isZoomed()) return
    const [dx, dy] = [start.screenX - end.screenX, start.screenY - end.screenY]
    if (Math.abs(dx) > Math.max(swipePixels, Math.abs(dy))) reader().turn(rightwards(reader(), dx))
  })
}

/** A wheel listener that turns one page for each flick. Share it between a reader's surfaces. */
export function wheelTurner(reader: () => Turning): (event: WheelEvent) => void {
  let last = Number.NEGATIVE_INFINITY
  return ({ deltaX, deltaY, ctrlKey }) => {
    if (ctrlKey || isZoomed() || Math.hypot(deltaX, deltaY) < 3) return
    const isNewFlick = performance.now() - last > wheelPauseMs
    last = performance.now()
    if (!isNewFlick) return
    const sideways = Math.abs(deltaX) > Math.abs(deltaY)
    reader().turn(sideways ? rightwards(reader(), deltaX) : deltaY > 0 ? 1 : -1)
  }
}
