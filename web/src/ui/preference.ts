import { useState } from 'react'

/** A choice that belongs to the device, such as volume or text size, and so stays in its browser. */
export interface Preference<Value> {
  get(): Value
  set(value: Value): void
}

function preference<Value>(name: string, parse: (text: string | null) => Value): Preference<Value> {
  const key = `alcove.${name}`
  return {
    get() {
      try {
        return parse(localStorage.getItem(key))
      } catch {
        return parse(null)
      }
    },
    set(value) {
      try {
        localStorage.setItem(key, String(value))
      } catch {
        // Storage is blocked or full, so the choice lasts for this visit only.
      }
    },
  }
}

export function textPreference(name: string) {
  return preference(name, (text) => text ?? '')
}

export function numberPreference(name: string, fallback: number, range: { min: number; max: number }) {
  return preference(name, (text) => {
    const value = Number.parseFloat(text ?? '')
    return value >= range.min && value <= range.max ? value : fallback
  })
}

export function choicePreference<Choice extends string>(
  name: string,
  fallback: Choice,
  choices: readonly Choice[],
) {
  return preference(name, (text) => choices.find((choice) => choice === text) ?? fallback)
}

export function usePreference<Value>(stored: Preference<Value>): [Value, (value: Value) => void] {
  const [value, setValue] = useState(stored.get)
  return [
    value,
    (next) => {
      stored.set(next)
      setValue(next)
    },
  ]
}
