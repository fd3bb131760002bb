import { type PointerEvent, useEffect, useEffectEvent, useRef, useState } from 'react'
import { moved, type Point, type Size, swipeOf, whole } from './zoom'

const tapSlack = 10
const doubleTapMs = 350
const doubleTapZoom = 2.5
const middle = { x: 0, y: 0 }

export type Swipe = NonNullable<ReturnType<typeof swipeOf>>

/** The wheel, a pinch or a double tap zooms a picture, and a drag moves it or swipes. Without a size there are only swipes. */
export function useGestures(picture: Size | undefined, onSwipe: (swipe: Swipe) => void) {
  const stage = useRef<HTMLDivElement>(null)
  const [zoom, setZoom] = useState(whole)
  /** How far a swipe has come. */
  const [pull, setPull] = useState<Point>()
  const [fingers] = useState(() => new Map<number, Point>())
  const gesture = useRef({ from: middle, pinched: false })
  const lastTap = useRef({ at: middle, time: Number.NEGATIVE_INFINITY })

  function pointOf({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left = 0, top = 0, width = 0, height = 0 } = stage.current?.getBoundingClientRect() ?? {}
    return { x: clientX - left - width / 2, y: clientY - top - height / 2 }
  }
  function move(from: Point, to: Point, factor: number) {
    const room = stage.current?.getBoundingClientRect()
    if (picture && room) setZoom((old) => moved(old, from, to, factor, picture, room))
  }
  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault()
    // A touchpad's pinch comes as small turns with Ctrl held, and some wheels count in lines.
    const pace = event.deltaMode ? 0.06 : event.ctrlKey ? 0.01 : 0.002
    move(pointOf(event), pointOf(event), Math.exp(-event.deltaY * pace))
  })
  useEffect(() => {
    // React's own listener is passive, and so could not keep the browser from zooming the page.
    const [element, listener] = [stage.current, (event: WheelEvent) => onWheel(event)]
    element?.addEventListener('wheel', listener, { passive: false })
    return () => element?.removeEventListener('wheel', listener)
  }, [])

  const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y)
  const between = (a: Point, b: Point) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 })
  const travelled = ({ x, y }: Point) => ({ x: x - gesture.current.from.x, y: y - gesture.current.from.y })

  function onTap(at: Point, time: number) {
    const double = time - lastTap.current.time < doubleTapMs && apart(at, lastTap.current.at) < 4 * tapSlack
    if (double) move(at, at, zoom.scale > 1 ? 0 : doubleTapZoom)
    lastTap.current = { at, time: double ? Number.NEGATIVE_INFINITY : time }
  }
  function onEnd(event: PointerEvent) {
    if (!fingers.delete(event.pointerId)) return
    setPull(undefined)
    if (event.type === 'pointercancel' || gesture.current.pinched) return
    const at = pointOf(event)
    const swipe = zoom.scale === 1 && swipeOf(travelled(at))
    if (swipe) onSwipe(swipe)
    else if (apart(at, gesture.current.from) < tapSlack) onTap(at, event.timeStamp)
  }
  const handlers = {
    ref: stage,
    onPointerDown(event: PointerEvent) {
      const target = event.target as Element
      const controlsHeight = 72
      const onControls =
        target instanceof HTMLVideoElement &&
        target.controls &&
        (event.pointerType === 'mouse' ||
          event.clientY > target.getBoundingClientRect().bottom - controlsHeight)
      if (event.button !== 0 || onControls || target.closest('button')) return
      target.setPointerCapture(event.pointerId)
      fingers.set(event.pointerId, pointOf(event))
      gesture.current = { from: pointOf(event), pinched: fingers.size > 1 }
      setPull(undefined)
    },
    onPointerMove(event: PointerEvent) {
      const [was, now] = [fingers.get(event.pointerId), pointOf(event)]
      if (!was) return
      const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1]
      fingers.set(event.pointerId, now)
      if (other) move(between(was, other), between(now, other), apart(now, other) / (apart(was, other) || 1))
      else if (zoom.scale > 1) move(was, now, 1)
      else if (!gesture.current.pinched) {
        const { x, y } = travelled(now)
        setPull(Math.abs(x) > Math.abs(y) ? { x, y: 0 } : { x: 0, y: Math.max(y, 0) })
      }
    },
    onPointerUp: onEnd,
    onPointerCancel: onEnd,
  }
  const { x, y } = pull ?? zoom
  return {
    handlers,
    scale: zoom.scale,
    transform: `translate(${x}px, ${y}px) scale(${zoom.scale})`,
    isHeld: fingers.size > 0,
    zoomBy: (factor: number) => move(middle, middle, factor),
  }
}
