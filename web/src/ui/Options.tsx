import { Radio, RadioGroup } from 'react-aria-components'
import styles from './Options.module.css'

interface Props<T extends string> {
  label: string
  value: T
  options: readonly { id: T; name: string; hint: string }[]
  onChange: (value: T) => void
}

/** One of a few choices, each of which needs a sentence. */
export function Options<T extends string>({ label, value, options, onChange }: Props<T>) {
  return (
    <RadioGroup
      aria-label={label}
      value={value}
      onChange={(id) => onChange(id as T)}
      className={styles.options}
    >
      {options.map(({ id, name, hint }) => (
        <Radio key={id} value={id} className={styles.option}>
          <span>
            {name} <small>{hint}</small>
          </span>
        </Radio>
      ))}
    </RadioGroup>
  )
}
