import type { ReactNode } from 'react'
import { Button } from './Button'
import { DialogActions } from './Dialog'
import { FormError } from './Field'
import styles from './Field.module.css'

interface Props {
  /** The words on the button that sends it. */
  action: string
  danger?: boolean
  change?: { isPending: boolean; error: unknown }
  onSubmit: (value: (name: string) => string) => void
  onCancel?: () => void
  /** One more button, before Cancel. */
  extra?: ReactNode
  children: ReactNode
}

/** The fields and buttons of a dialog, with the reason when the server refuses them. */
export function Form({ action, danger, change, onSubmit, onCancel, extra, children }: Props) {
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault()
        event.stopPropagation()
        const values = new FormData(event.currentTarget)
        onSubmit((name) => String(values.get(name) ?? '').trim())
      }}
    >
      {children}
      <FormError error={change?.error} />
      <DialogActions>
        {extra}
        {onCancel && (
          <Button variant="ghost" onPress={onCancel}>
            Cancel
          </Button>
        )}
        <Button type="submit" variant={danger ? 'danger' : 'primary'} isPending={change?.isPending}>
          {action}
        </Button>
      </DialogActions>
    </form>
  )
}

/** Fields, or buttons, side by side. */
export function Beside({ children }: { children: ReactNode }) {
  return <div className={styles.beside}>{children}</div>
}
