import { useId } from 'react'
import { ToggleButton } from 'react-aria-components'
import chipStyles from '../ui/Chips.module.css'
import fieldStyles from '../ui/Field.module.css'
import { arity, choicesFor, type Operator, type RuleField } from './draft'
import styles from './RuleBuilder.module.css'
import { Select } from './Select'
import { goneChoice } from './words'

interface Props {
  field: RuleField
  op: Operator
  values: string[]
  onChange: (values: string[]) => void
}

/** Whichever controls a test's values need. */
export function Values({ field, op, values, onChange }: Props) {
  const listId = useId()
  const count = arity(op)
  const offered = choicesFor(field, op)
  const [first = '', second = ''] = values
  if (count === 0) return null

  if (offered) {
    const gone = values.filter((value) => !offered.some((one) => one.value === value))
    const choices = [...offered, ...gone.map((value) => ({ value, label: goneChoice }))]
    if (count !== 'many')
      return <Select label="Value" value={first} options={choices} onChange={(value) => onChange([value])} />
    return (
      <div className={styles.several}>
        {choices.map(({ value, label }) => (
          <ToggleButton
            key={value}
            className={chipStyles.chip}
            isSelected={values.includes(value)}
            onChange={(on) => onChange(on ? [...values, value] : values.filter((one) => one !== value))}
          >
            {label}
          </ToggleButton>
        ))}
      </div>
    )
  }
  if (count === 'many') {
    return (
      <textarea
        aria-label="Values, one on each line"
        placeholder="One on each line"
        required
        rows={3}
        className={fieldStyles.input}
        value={values.join('\n')}
        onChange={(event) => onChange(event.target.value.split('\n'))}
      />
    )
  }
  const input = (label: string, value: string, set: (value: string) => string[]) => (
    <input
      aria-label={label}
      required
      type={field.kind}
      step={field.kind === 'number' ? 'any' : undefined}
      maxLength={512}
      list={field.suggestions && listId}
      className={fieldStyles.input}
      value={value}
      onChange={(event) => onChange(set(event.target.value))}
    />
  )
  if (count === 1) {
    return (
      <>
        {input('Value', first, (value) => [value])}
        {field.suggestions && (
          <datalist id={listId}>
            {field.suggestions.map((value) => (
              <option key={value} value={value} />
            ))}
          </datalist>
        )}
      </>
    )
  }
  return (
    <div className={styles.range}>
      {input('From', first, (value) => [value, second])}
      and
      {input('To', second, (value) => [first, value])}
    </div>
  )
}
