import type { ReactNode } from 'react'
import { useChange } from '../api/useChange'
import { Dialog } from '../ui/Dialog'
import { Remark } from '../ui/Entries'
import { Form } from '../ui/Form'

interface Props {
  name: string
  action: string
  /** Deletes it, and leaves its page. */
  remove: () => Promise<unknown>
  onClose: () => void
  /** Exactly what will go. */
  children: ReactNode
}

export function DeleteDialog({ name, action, remove, onClose, children }: Props) {
  const change = useChange(remove, { inForm: true })
  return (
    <Dialog title={`Delete ${name}?`} role="alertdialog" onClose={onClose}>
      <Form action={action} danger change={change} onCancel={onClose} onSubmit={() => change.mutate()}>
        <Remark>{children}</Remark>
      </Form>
    </Dialog>
  )
}
