import { ToggleButton, ToggleButtonGroup } from 'react-aria-components'
import styles from './Chips.module.css'

interface Props<T extends string> {
  label: string
  options: readonly { id: T; name: string }[]
  selected: readonly T[]
  multiple?: boolean
  onChange: (selected: T[]) => void
}

/** A row of choices that scrolls sideways when it is too long. */
export function Chips<T extends string>({ label, options, selected, multiple, onChange }: Props<T>) {
  return (
    <ToggleButtonGroup
      aria-label={label}
      selectionMode={multiple ? 'multiple' : 'single'}
      disallowEmptySelection={!multiple}
      selectedKeys={selected}
      onSelectionChange={(keys) => onChange(options.map(({ id }) => id).filter((id) => keys.has(id)))}
      className={styles.chips}
    >
      {options.map(({ id, name }) => (
        <ToggleButton key={id} id={id} className={styles.chip}>
          {name}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  )
}
