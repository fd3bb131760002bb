/** A longitude and a latitude. */
export type Position = number[]

/** Lets a ring that crosses the 180th meridian run on past it, instead of back across the whole world. */
export function unwrapRing(ring: Position[]): Position[] {
  let last = ring[0]?.[0] ?? 0
  const unwrapped = ring.map(([longitude = 0, latitude = 0]) => {
    last = longitude + 360 * Math.round((last - longitude) / 360)
    return [last, latitude]
  })
  const first = ring[0]?.[0] ?? 0
  // One that goes right round is Antarctica's, and is closed along the foot of the map.
  return Math.abs(last - first) > 180 ? [...unwrapped, [last, -90], [first, -90]] : unwrapped
}

/**
 * West, south, east and north of a view, grown to whole tiles. No cluster is then cut in two,
 * and a small move asks the server for nothing new.
 */
export function wholeTiles([west = 0, south = 0, east = 0, north = 0]: number[], zoom: number): number[] {
  const step = 360 / 2 ** zoom
  const radian = Math.PI / 180
  const down = (degrees: number) => Math.floor(degrees / step) * step
  const up = (degrees: number) => Math.ceil(degrees / step) * step
  const latitude = (degrees: number, round: (degrees: number) => number) => {
    const rounded = round(Math.asinh(Math.tan(degrees * radian)) / radian)
    return Math.abs(rounded) >= 180
      ? Math.sign(rounded) * 90
      : Math.atan(Math.sinh(rounded * radian)) / radian
  }
  return [Math.max(down(west), -180), latitude(south, down), Math.min(up(east), 180), latitude(north, up)]
}

/** Eases apart the points, in pixels, that are nearer than `room` both ways, as clusters on either side of a line can be. */
export function spread(points: { x: number; y: number }[], room: number) {
  const placed = points.map(({ x, y }) => ({ x, y }))
  for (let pass = 0; pass < 4; pass++) {
    placed.forEach((a, i) => {
      for (const b of placed.slice(i + 1)) {
        const axis = Math.abs(b.x - a.x) >= Math.abs(b.y - a.y) ? 'x' : 'y'
        const apart = b[axis] - a[axis]
        const push = (Math.max(0, room - Math.abs(apart)) / 2) * (Math.sign(apart) || 1)
        a[axis] -= push
        b[axis] += push
      }
    })
  }
  return placed
}
