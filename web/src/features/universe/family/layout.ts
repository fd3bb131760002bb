// Where each relative stands in a family tree, and the lines between them.
import type { Schemas } from '../../../api/types'

type Relative = Schemas['Relative']

export const card = { width: 132, height: 124 }
const gap = { across: 36, down: 72 }
const pitch = card.width + gap.across
/** Leaves room above the oldest for a line between siblings. */
const margin = 24

export interface Spot {
  x: number
  y: number
}

export interface Line {
  kind: 'descent' | 'partners' | 'siblings'
  path: string
}

/** A spot is the middle of a card's top edge. `siblings` are joined only where no parent joins them. */
export function layOut(relatives: Relative[], siblings: [string, string][] = []) {
  const generations = [...new Set(relatives.map(({ generation }) => generation))].sort((a, b) => a - b)
  const rows = generations.map((generation) =>
    households(
      relatives.filter((one) => one.generation === generation),
      relatives,
    ),
  )
  const across = new Map<string, number>()
  const parentsOf = (one: Relative) => one.parent_ids
  const childrenOf = (one: Relative) =>
    relatives.filter((child) => child.parent_ids.includes(one.entity_id)).map((child) => child.entity_id)
  for (const row of rows) arrange(row, parentsOf, across)
  for (const row of [...rows].reverse()) arrange(row, childrenOf, across)
  for (const row of rows) arrange(row, parentsOf, across)

  const left = Math.min(...across.values())
  const spots = new Map<string, Spot>()
  for (const { entity_id: id, generation } of relatives) {
    const x = Math.round((across.get(id) ?? 0) - left) + card.width / 2
    spots.set(id, { x, y: margin + generations.indexOf(generation) * (card.height + gap.down) })
  }
  const all = [...spots.values()]
  return {
    spots,
    lines: linesOf(relatives, siblings, spots),
    width: Math.max(...all.map(({ x }) => x)) + card.width / 2,
    height: Math.max(...all.map(({ y }) => y)) + card.height + margin,
  }
}

/** Groups a generation into those who stand side by side: partners, and the parents of one child. */
function households(row: Relative[], all: Relative[]): Relative[][] {
  const together = (a: Relative, b: Relative) =>
    a.partner_ids.includes(b.entity_id) ||
    all.some(({ parent_ids }) => parent_ids.includes(a.entity_id) && parent_ids.includes(b.entity_id))
  const matesOf = (one: Relative) => row.filter((other) => other !== one && together(one, other))
  const waiting = new Set(row)
  const gather = (one: Relative): Relative[] =>
    waiting.delete(one) ? [one, ...matesOf(one).flatMap(gather)] : []
  // Starting from an end puts someone with two partners between them.
  const endsFirst = [...row].sort((a, b) => matesOf(a).length - matesOf(b).length)
  return endsFirst.map(gather).filter((group) => group.length > 0)
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length

/** How far a member stands from the middle of their group. */
const offset = (index: number, group: unknown[]) => (index - (group.length - 1) / 2) * pitch

/** Sets each household as near its `anchors` as it can be without overlapping another. */
function arrange(row: Relative[][], anchors: (one: Relative) => string[], across: Map<string, number>) {
  const placed = (ids: string[]) => ids.flatMap((id) => across.get(id) ?? [])
  const wishes = row.map((members) => {
    const side = (one: Relative) => mean(placed(anchors(one)))
    // Of a couple, each stands on the side of their own anchors.
    const [first, second] = members
    if (members.length === 2 && first && second && side(first) > side(second)) members.reverse()
    const wanted = members.map((one, index) => side(one) - offset(index, members)).filter(Number.isFinite)
    const present = placed(members.map((one) => one.entity_id))
    return { members, middle: mean(wanted.length > 0 ? wanted : present) || 0 }
  })
  const blocks: typeof wishes = []
  for (let block of wishes.sort((a, b) => a.middle - b.middle)) {
    for (let last = blocks.at(-1); last; last = blocks.at(-1)) {
      const members = [...last.members, ...block.members]
      if (block.middle - last.middle >= (members.length * pitch) / 2) break
      const middle =
        (last.middle * last.members.length + block.middle * block.members.length) / members.length
      block = { members, middle }
      blocks.pop()
    }
    blocks.push(block)
  }
  for (const { members, middle } of blocks) {
    for (const [index, one] of members.entries()) {
      across.set(one.entity_id, middle + offset(index, members))
    }
  }
}

function linesOf(relatives: Relative[], siblings: [string, string][], spots: Map<string, Spot>): Line[] {
  const at = (ids: string[]) => ids.flatMap((id) => spots.get(id) ?? []).sort((a, b) => a.x - b.x)
  const adjacent = (a: Spot, b: Spot) => a.y === b.y && b.x - a.x <= pitch + 1
  const over = (a: Spot, b: Spot) => `M${a.x + 16} ${a.y}V${Math.min(a.y, b.y) - 14}H${b.x - 16}V${b.y}`
  const lines = new Map<string, Line>()
  const draw = (kind: Line['kind'], path: string) => lines.set(path, { kind, path })
  const byId = new Map(relatives.map((one) => [one.entity_id, one]))
  const broods: string[] = []

  for (const { entity_id: id, parent_ids, partner_ids } of relatives) {
    for (const partner of partner_ids) {
      const [a, b] = at([id, partner])
      if (a && b) draw('partners', adjacent(a, b) ? `M${a.x} ${a.y + card.height / 2}H${b.x}` : over(a, b))
    }
    const child = spots.get(id)
    const parents = at(parent_ids)
    const [a, b] = parents
    if (!child || !a) continue
    // Each set of parents has its own height, so that neighbouring families' lines do not merge.
    const brood = [...parent_ids].sort().join()
    if (!broods.includes(brood)) broods.push(brood)
    const bend = child.y - gap.down / 2 - (broods.indexOf(brood) % 3) * 10
    const down = `V${bend}H${child.x}V${child.y}`
    const areCouple =
      parents.length === 2 && byId.get(parent_ids[0] ?? '')?.partner_ids.includes(parent_ids[1] ?? '')
    if (b && areCouple && adjacent(a, b))
      draw('descent', `M${(a.x + b.x) / 2} ${a.y + card.height / 2}${down}`)
    else for (const parent of parents) draw('descent', `M${parent.x} ${parent.y + card.height}${down}`)
  }
  for (const pair of siblings) {
    const [first = [], second = []] = pair.map((id) => byId.get(id)?.parent_ids)
    const [a, b] = at(pair)
    if (a && b && !first.some((parent) => second.includes(parent))) draw('siblings', over(a, b))
  }
  return [...lines.values()]
}
