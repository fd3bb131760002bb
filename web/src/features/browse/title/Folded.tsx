import { type ReactNode, useState } from 'react'
import { Button } from '../../../ui/Button'

interface Props<T> {
  items: T[]
  shown: number
  noun: string
  children: (items: T[]) => ReactNode
}

/** The start of a long list, with a button for the rest. */
export function Folded<T>({ items, shown, noun, children }: Props<T>) {
  const [open, setOpen] = useState(false)
  // Hiding a single item would take as much room as showing it.
  if (items.length <= shown + 1) return children(items)
  return (
    <>
      {children(open ? items : items.slice(0, shown))}
      <div>
        <Button size="small" aria-expanded={open} onPress={() => setOpen(!open)}>
          {open ? 'Show fewer' : `Show all ${items.length} ${noun}`}
        </Button>
      </div>
    </>
  )
}
