import { formatPartialDate } from '../ui/format'
import { type ConditionDraft, choicesFor, draftOf, type Operator, type Rule, type RuleField } from './draft'

const operatorNames: Record<Operator, string> = {
  eq: 'is',
  neq: 'is not',
  contains: 'contains',
  in: 'is any of',
  all: 'includes all of',
  gt: 'is more than',
  gte: 'is at least',
  lt: 'is less than',
  lte: 'is at most',
  between: 'is between',
  within: 'is within',
  known: 'is known',
  unknown: 'is not known',
}

const ofDates: Partial<typeof operatorNames> = {
  gt: 'is after',
  gte: 'is on or after',
  lt: 'is before',
  lte: 'is on or before',
}

export function operatorName({ kind }: RuleField, op: Operator): string {
  return (kind === 'date' && ofDates[op]) || operatorNames[op]
}

/** Stands for a choice that has gone since the rule was saved, such as a library. */
export const goneChoice = 'one that has gone'

function describeCondition({ field: name, op, values }: ConditionDraft, fields: RuleField[]): string {
  const field = fields.find((one) => one.name === name)
  if (!field) return 'something that can no longer be tested'
  const choices = choicesFor(field, op)
  const words = values.map((value) => {
    if (choices) return choices.find((one) => one.value === value)?.label ?? goneChoice
    if (field.kind === 'date') return formatPartialDate(value)
    return field.kind === 'text' ? `“${value}”` : value
  })
  return `${field.label} ${operatorName(field, op)} ${words.join(op === 'between' ? ' and ' : ', ')}`.trim()
}

/** A rule as one sentence. */
export function describeRule(rule: Rule, fields: RuleField[]): string {
  return draftOf(rule)
    .map(({ match, join, conditions }, index, groups) => {
      const tests = conditions
        .map((one) => describeCondition(one, fields))
        .join(match === 'all' ? ' and ' : ' or ')
      const group = groups.length > 1 && conditions.length > 1 ? `(${tests})` : tests
      return index > 0 ? `${join} ${group}` : group
    })
    .join(' ')
}
