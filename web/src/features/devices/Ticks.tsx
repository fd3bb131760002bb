import { useId } from 'react'
import styles from './Devices.module.css'

interface Props<T extends string> {
  label: string
  options: readonly T[]
  words: Record<T, { name: string; hint: string }>
  /** Lets only one be ticked. */
  single?: boolean
  ticked: readonly T[]
  onChange: (ticked: T[]) => void
}

/** Choices that each need a line of explanation. */
export function Ticks<T extends string>({ label, options, words, single, ticked, onChange }: Props<T>) {
  const group = useId()
  const toggle = (option: T) =>
    onChange(single ? [option] : options.filter((other) => ticked.includes(other) !== (other === option)))
  return (
    <fieldset className={styles.ticks}>
      <legend>{label}</legend>
      {options.map((option) => (
        <label key={option} className={styles.tick}>
          <input
            type={single ? 'radio' : 'checkbox'}
            name={group}
            checked={ticked.includes(option)}
            onChange={() => toggle(option)}
          />
          <span>
            {words[option].name} <small>{words[option].hint}</small>
          </span>
        </label>
      ))}
    </fieldset>
  )
}
