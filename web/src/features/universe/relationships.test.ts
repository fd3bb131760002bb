import { expect, test } from 'vitest'
import type { Relationship } from '../../api/types'
import { distinct, qualifiersOf, sentenceOf, tiesOf } from './relationships'

const says = (
  subject_id: string,
  type: Relationship['type'],
  object_id: string,
  more = {},
): Relationship => ({
  subject_id,
  type,
  object_id,
  source: 'lore',
  ...more,
})

test('a relationship reads rightly from either side, and as a sentence', () => {
  const fact = says('heir', 'father', 'king')
  expect(tiesOf('heir', [fact])).toMatchObject([{ label: 'Father', otherId: 'king' }])
  expect(tiesOf('king', [fact])).toMatchObject([{ label: 'Father of', otherId: 'heir' }])
  expect(tiesOf('jester', [fact])).toEqual([])
  expect(sentenceOf(fact, (id) => `$& ${id}`)).toBe('$& king is the father of $& heir')
})

test('qualifiers say when and where it holds', () => {
  const fact = says('a', 'residence', 'b', { from: 'the thaw', until: '1911-03', only_in: 'The Film' })
  expect(qualifiersOf(fact)).toBe('from the thaw until March 1911 · only in The Film')
})

test('what is stated of both sides is told once, but a second marriage is not lost', () => {
  const facts = distinct([
    says('king', 'child', 'heir'),
    says('heir', 'father', 'king'),
    says('king', 'spouse', 'queen'),
    says('queen', 'spouse', 'king'),
    says('queen', 'spouse', 'king', { from: 'the thaw' }),
  ])
  expect(facts.map(({ type }) => type)).toEqual(['father', 'spouse', 'spouse'])
})
