import type { QueryKey } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useChange } from '../api/useChange'
import { Dialog } from './Dialog'
import { Form } from './Form'

interface Props {
  title: string
  /** The words on the button that goes ahead. */
  action: string
  send: () => Promise<unknown>
  touches?: QueryKey
  onClose: () => void
  /** Exactly what will happen. */
  children: ReactNode
}

/** Asks before a change that loses something. */
export function Confirm({ title, action, send, touches, onClose, children }: Props) {
  const change = useChange(send, { touches, inForm: true })
  return (
    <Dialog title={title} role="alertdialog" onClose={onClose}>
      <Form
        action={action}
        danger
        change={change}
        onCancel={onClose}
        onSubmit={() => change.submit(undefined, onClose)}
      >
        {children}
      </Form>
    </Dialog>
  )
}
