// A rule while it is being built. Nothing here knows any field by name.
import type { Schemas } from '../api/types'

export type Rule = Schemas['Rule']
/** Its `suggestions` are offered as one types a value. */
export type RuleField = Schemas['RuleField'] & { suggestions?: string[] }
export type Operator = Schemas['RuleCondition']['op']

export interface ConditionDraft {
  key: number
  field: string
  op: Operator
  values: string[]
}

export interface GroupDraft {
  key: number
  match: 'all' | 'any'
  join: 'and' | 'or'
  conditions: ConditionDraft[]
}

export const limits = { groups: 20, conditions: 30 }

let lastKey = 0

/** How many values a test takes. */
export function arity(op: Operator): 0 | 1 | 2 | 'many' {
  if (op === 'known' || op === 'unknown') return 0
  if (op === 'in' || op === 'all') return 'many'
  return op === 'between' ? 2 : 1
}

const periods = [
  { value: 'last_7_days', label: 'the last 7 days' },
  { value: 'last_30_days', label: 'the last 30 days' },
  { value: 'last_90_days', label: 'the last 90 days' },
  { value: 'last_365_days', label: 'the last 365 days' },
  { value: 'this_month', label: 'this month' },
  { value: 'this_year', label: 'this year' },
  { value: 'last_year', label: 'last year' },
]
const yesOrNo = [
  { value: 'true', label: 'Yes' },
  { value: 'false', label: 'No' },
]

/** The values on offer, or nothing if they are typed. */
export function choicesFor(field: RuleField, op: Operator): Schemas['RuleChoice'][] | undefined {
  if (op === 'within') return periods
  if (field.kind === 'flag') return yesOrNo
  return field.kind === 'choice' ? (field.choices ?? []) : undefined
}

/** A test of a field, which keeps those of the `earlier` values that still make sense. */
export function testOf(field: RuleField, op: Operator = field.operators[0] ?? 'eq', earlier: string[] = []) {
  const choices = choicesFor(field, op)
  const count = arity(op)
  const suits = (value: string) =>
    choices ? choices.some((one) => one.value === value) : !periods.some((one) => one.value === value)
  const values = earlier.filter(suits).slice(0, count === 'many' ? undefined : count)
  if (count === 1 && values.length === 0 && choices?.[0]) values.push(choices[0].value)
  return { field: field.name, op, values }
}

export function newCondition(field: RuleField): ConditionDraft {
  return { key: ++lastKey, ...testOf(field) }
}

export function newGroup(field: RuleField): GroupDraft {
  return { key: ++lastKey, match: 'all', join: 'and', conditions: [newCondition(field)] }
}

export function draftOf({ groups }: Rule): GroupDraft[] {
  return groups.map((group) => ({
    key: ++lastKey,
    match: group.match_mode,
    join: group.join_with_previous ?? 'and',
    conditions: group.conditions.map(({ field, op, value, values }) => ({
      key: ++lastKey,
      field,
      op,
      values: values ?? (value ? [value] : []),
    })),
  }))
}

function conditionOf({ field, op, values: typed }: ConditionDraft): Schemas['RuleCondition'] | undefined {
  const values = typed.map((value) => value.trim()).filter(Boolean)
  const count = arity(op)
  if (count === 0) return { field, op }
  if (values.length < (count === 2 ? 2 : 1)) return undefined
  return count === 1 ? { field, op, value: values[0] } : { field, op, values }
}

/** The rule, once every condition has its values. */
export function ruleOf(draft: GroupDraft[]): Rule | undefined {
  const groups: Rule['groups'] = []
  for (const group of draft) {
    const conditions = group.conditions.flatMap((condition) => conditionOf(condition) ?? [])
    if (conditions.length < group.conditions.length) return undefined
    groups.push({ match_mode: group.match, join_with_previous: group.join, conditions })
  }
  return groups.length > 0 ? { version: 1, groups } : undefined
}
