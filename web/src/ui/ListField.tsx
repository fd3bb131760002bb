import { X } from 'lucide-react'
import { useId, useRef } from 'react'
import fieldStyles from './Field.module.css'
import styles from './ListField.module.css'

interface Props {
  label: string
  /** The last is the one being typed, so that it counts even if Enter is never pressed. */
  value: string[]
  placeholder?: string
  /** Offered as one types. */
  suggestions?: string[]
  onChange: (value: string[]) => void
}

/** Several names in one field. Enter, rather than a comma, ends each, since a name may hold one. */
export function ListField({ label, value, placeholder = 'Add', suggestions, onChange }: Props) {
  const id = useId()
  const input = useRef<HTMLInputElement>(null)
  const entered = [...new Set(value.slice(0, -1))]
  const typed = value.at(-1) ?? ''
  return (
    <div className={fieldStyles.field}>
      <label htmlFor={id} className={fieldStyles.label}>
        {label}
      </label>
      <div className={styles.box}>
        {entered.map((name) => (
          <span key={name} className={styles.entry}>
            {name}
            <button
              type="button"
              aria-label={`Remove ${name}`}
              onClick={() => {
                onChange([...entered.filter((other) => other !== name), typed])
                input.current?.focus()
              }}
            >
              <X size={14} />
            </button>
          </span>
        ))}
        <input
          ref={input}
          id={id}
          value={typed}
          placeholder={placeholder}
          list={suggestions && `${id}-offered`}
          enterKeyHint="enter"
          autoComplete="off"
          onChange={(event) => onChange([...entered, event.target.value])}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.nativeEvent.isComposing || !typed.trim()) return
            event.preventDefault()
            onChange([...entered, typed.trim(), ''])
          }}
        />
        {suggestions && (
          <datalist id={`${id}-offered`}>
            {suggestions.map((name) => entered.includes(name) || <option key={name} value={name} />)}
          </datalist>
        )}
      </div>
    </div>
  )
}
