import { expect, test } from 'vitest'
import { draftOf, newGroup, type Rule, type RuleField, ruleOf, testOf } from './draft'
import { describeRule } from './words'

const taken: RuleField = {
  name: 'taken',
  label: 'Taken',
  kind: 'date',
  operators: ['within', 'gt', 'between'],
}
const camera: RuleField = {
  name: 'camera',
  label: 'Camera',
  kind: 'text',
  operators: ['contains', 'in', 'known'],
}

const rule: Rule = {
  version: 1,
  groups: [
    {
      match_mode: 'any',
      join_with_previous: 'and',
      conditions: [
        { field: 'taken', op: 'gt', value: '2020-03-04' },
        { field: 'camera', op: 'in', values: ['Box', 'Pinhole'] },
      ],
    },
    { match_mode: 'all', join_with_previous: 'or', conditions: [{ field: 'camera', op: 'known' }] },
  ],
}

test('a rule comes through editing unchanged, and reads as a sentence', () => {
  expect(ruleOf(draftOf(rule))).toEqual(rule)
  expect(describeRule(rule, [taken, camera])).toBe(
    '(Taken is after 4 March 2020 or Camera is any of “Box”, “Pinhole”) or Camera is known',
  )
})

test('there is no rule while a value is missing', () => {
  expect(ruleOf([newGroup(camera)])).toBeUndefined()
  expect(ruleOf([newGroup(taken)])?.groups[0]?.conditions).toEqual([
    { field: 'taken', op: 'within', value: 'last_7_days' },
  ])
})

test('a change of test keeps only the values that suit it', () => {
  expect(testOf(taken, 'gt', ['2020-03-04', '2021-01-01']).values).toEqual(['2020-03-04'])
  expect(testOf(taken, 'gt', ['last_year']).values).toEqual([])
})
