import { Plus, X } from 'lucide-react'
import { Fragment } from 'react'
import { Button, IconButton } from '../ui/Button'
import {
  type ConditionDraft,
  type GroupDraft,
  limits,
  newCondition,
  newGroup,
  type RuleField,
  testOf,
} from './draft'
import styles from './RuleBuilder.module.css'
import { Select } from './Select'
import { Values } from './Values'
import { operatorName } from './words'

const matches = [
  { value: 'all', label: 'All of these' },
  { value: 'any', label: 'Any of these' },
] as const
const joins = [
  { value: 'and', label: 'and also' },
  { value: 'or', label: 'or else' },
] as const

/** Replaces an item, or removes it. */
function swap<T>(items: T[], old: T, next: T | undefined): T[] {
  return items.flatMap((item) => (item === old ? (next ?? []) : item))
}

interface Props {
  /** What may be tested, as the server lists it. */
  fields: RuleField[]
  groups: GroupDraft[]
  onChange: (groups: GroupDraft[]) => void
}

export function RuleBuilder({ fields, groups, onChange }: Props) {
  const [firstField] = fields
  if (!firstField) return null
  const isOnlyCondition = groups.flatMap(({ conditions }) => conditions).length === 1

  return (
    <div className={styles.builder}>
      {groups.map((group, index) => {
        const { conditions } = group
        const set = (change: Partial<GroupDraft>) =>
          onChange(swap(groups, group, change.conditions?.length === 0 ? undefined : { ...group, ...change }))
        return (
          <Fragment key={group.key}>
            {index > 0 && (
              <Select
                label={`How group ${index + 1} joins the one before`}
                value={group.join}
                options={joins}
                onChange={(join) => set({ join })}
              />
            )}
            <fieldset aria-label={`Group ${index + 1}`} className={styles.group}>
              {conditions.length > 1 && (
                <Select
                  label="Match"
                  value={group.match}
                  options={matches}
                  onChange={(match) => set({ match })}
                />
              )}
              {conditions.map((condition, place) => (
                <Condition
                  key={condition.key}
                  label={`Condition ${place + 1}`}
                  fields={fields}
                  condition={condition}
                  removable={!isOnlyCondition}
                  onChange={(next) => set({ conditions: swap(conditions, condition, next) })}
                />
              ))}
              {conditions.length < limits.conditions && (
                <Button
                  size="small"
                  variant="ghost"
                  icon={Plus}
                  onPress={() => set({ conditions: [...conditions, newCondition(firstField)] })}
                >
                  Add a condition
                </Button>
              )}
            </fieldset>
          </Fragment>
        )
      })}
      {groups.length < limits.groups && (
        <Button
          size="small"
          variant="ghost"
          icon={Plus}
          onPress={() => onChange([...groups, newGroup(firstField)])}
        >
          Add a group of conditions
        </Button>
      )}
    </div>
  )
}

interface ConditionProps {
  label: string
  fields: RuleField[]
  condition: ConditionDraft
  removable: boolean
  /** Given nothing, removes it. */
  onChange: (condition?: ConditionDraft) => void
}

function Condition({ label, fields, condition, removable, onChange }: ConditionProps) {
  const named = (name: string) => fields.find((one) => one.name === name)
  const field = named(condition.field)
  const set = (change: Partial<ConditionDraft> | undefined) => onChange({ ...condition, ...change })
  return (
    <fieldset aria-label={label} className={styles.condition}>
      <div className={styles.sentence}>
        <Select
          label="What to test"
          value={condition.field}
          options={fields.map((one) => ({ value: one.name, label: one.label }))}
          onChange={(name) => {
            const chosen = named(name)
            set(chosen && testOf(chosen))
          }}
        />
        {field && (
          <>
            <Select
              label="Test"
              value={condition.op}
              options={field.operators.map((op) => ({ value: op, label: operatorName(field, op) }))}
              onChange={(op) => set(testOf(field, op, condition.values))}
            />
            <Values
              field={field}
              op={condition.op}
              values={condition.values}
              onChange={(values) => set({ values })}
            />
          </>
        )}
      </div>
      {removable && <IconButton icon={X} label="Remove this condition" onPress={() => onChange()} />}
    </fieldset>
  )
}
