import { expect, test } from 'vitest'
import { card, layOut } from './layout'

const relative = (
  entity_id: string,
  generation: number,
  parent_ids: string[] = [],
  partner_ids: string[] = [],
) => ({
  entity_id,
  generation,
  parent_ids,
  partner_ids,
})
const xOf = ({ spots }: ReturnType<typeof layOut>, id: string) => spots.get(id)?.x ?? Number.NaN

test('children stand evenly below their parents, joined from between the two', () => {
  const tree = layOut([
    relative('king', -1, [], ['queen']),
    relative('queen', -1, [], ['king']),
    ...['first', 'second', 'third'].map((id) => relative(id, 0, ['king', 'queen'])),
  ])
  const between = (xOf(tree, 'king') + xOf(tree, 'queen')) / 2
  expect(xOf(tree, 'second')).toBe(between)
  expect(xOf(tree, 'second') - xOf(tree, 'first')).toBeGreaterThan(card.width)
  expect(tree.lines.filter(({ kind }) => kind === 'partners')).toHaveLength(1)
  expect(tree.lines.filter(({ path }) => path.startsWith(`M${between} `))).toHaveLength(3)
})

test('someone with two partners stands between them, and each child on its own side', () => {
  const tree = layOut([
    relative('king', 0, [], ['early', 'late']),
    relative('early', 0, [], ['king']),
    relative('late', 0, [], ['king']),
    relative('younger', 1, ['king', 'late']),
    relative('elder', 1, ['king', 'early']),
  ])
  expect(xOf(tree, 'king')).toBe((xOf(tree, 'early') + xOf(tree, 'late')) / 2)
  expect(xOf(tree, 'elder') < xOf(tree, 'younger')).toBe(xOf(tree, 'early') < xOf(tree, 'late'))
})

test('siblings get a line of their own only when no parent joins them', () => {
  const kinds = (parents: string[]) =>
    layOut(
      [relative('queen', -1), relative('a', 0, parents), relative('b', 0, parents)],
      [['a', 'b']],
    ).lines.map(({ kind }) => kind)
  expect(kinds([])).toEqual(['siblings'])
  expect(kinds(['queen'])).toEqual(['descent', 'descent'])
})
