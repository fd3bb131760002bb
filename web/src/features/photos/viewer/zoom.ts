// Points are measured from the middle of the stage, in which the picture is first fitted and then zoomed.

export interface Point {
  x: number
  y: number
}
export interface Size {
  width: number
  height: number
}
export interface Zoom extends Point {
  scale: number
}

export const whole: Zoom = { scale: 1, x: 0, y: 0 }

const within = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most)

/** Scales by `factor` about `from`, and carries that point to `to`. No edge comes further in than it must. */
export function moved(zoom: Zoom, from: Point, to: Point, factor: number, picture: Size, stage: Size): Zoom {
  const fit = Math.min(stage.width / picture.width, stage.height / picture.height)
  const scale = within(zoom.scale * factor, 1, Math.max(4, 2 / fit))
  const along = (axis: 'x' | 'y', side: keyof Size) => {
    const spare = Math.max(0, (picture[side] * fit * scale - stage[side]) / 2)
    return spare && within(to[axis] - ((from[axis] - zoom[axis]) * scale) / zoom.scale, -spare, spare)
  }
  return { scale, x: along('x', 'width'), y: along('y', 'height') }
}

const swipeLength = 50

/** What a drag across a picture that is not zoomed asks for. */
export function swipeOf({ x, y }: Point): 'previous' | 'next' | 'close' | undefined {
  if (Math.abs(x) > Math.abs(y)) return x > swipeLength ? 'previous' : x < -swipeLength ? 'next' : undefined
  return y > 2 * swipeLength ? 'close' : undefined
}
