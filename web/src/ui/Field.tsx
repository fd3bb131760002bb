import { type ReactNode, useId } from 'react'
import {
  FieldError,
  Input,
  Label,
  Text,
  TextArea,
  TextField,
  type TextFieldProps,
} from 'react-aria-components'
import { errorMessage } from '../api/errors'
import styles from './Field.module.css'

interface Props extends Omit<TextFieldProps, 'className' | 'children'> {
  label: string
  hint?: ReactNode
  placeholder?: string
  /** Makes room for several lines. */
  rows?: number
  /** Offered as one types; anything else may be typed too. */
  suggestions?: string[]
}

export function Field({ label, hint, placeholder, rows, suggestions, ...props }: Props) {
  const listId = useId()
  return (
    <TextField {...props} className={styles.field}>
      <Label className={styles.label}>{label}</Label>
      {rows ? (
        <TextArea rows={rows} placeholder={placeholder} className={styles.input} />
      ) : (
        <Input placeholder={placeholder} list={suggestions && listId} className={styles.input} />
      )}
      {suggestions && (
        <datalist id={listId}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
      {hint && (
        <Text slot="description" className={styles.hint}>
          {hint}
        </Text>
      )}
      <FieldError className={styles.invalid} />
    </TextField>
  )
}

interface ChoiceProps<T extends string> {
  label: string
  value: T
  options: readonly { id: T; name: string }[]
  onChange: (value: T) => void
}

/** The browser's own list, which a phone shows as its native picker. */
export function ChoiceField<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <label className={styles.field}>
      <span className={styles.label}>{label}</span>
      <select className={styles.input} value={value} onChange={(event) => onChange(event.target.value as T)}>
        {options.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </label>
  )
}

/** Why a form was refused. It renders nothing without an error. */
export function FormError({ error, children }: { error: unknown; children?: ReactNode }) {
  if (!error) return null
  return (
    <p role="alert" className={styles.refusal}>
      {errorMessage(error)} {children}
    </p>
  )
}
