import { type ReactNode, useState } from 'react'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { signInKey } from './queries'

interface Props {
  action: string
  /** What it is done to, as the dialog's title and the button's spoken name go on: "Remove" "the passkey Laptop". */
  subject?: string
  send: () => Promise<unknown>
  /** Exactly what will happen. */
  children: ReactNode
}

/** A button that takes something away, after asking. */
export function ConfirmButton({ action, subject, send, children }: Props) {
  const [asking, setAsking] = useState(false)
  const words = subject ? `${action} ${subject}` : action
  return (
    <>
      <Button size="small" aria-label={words} onPress={() => setAsking(true)}>
        {action}
      </Button>
      {asking && (
        <Confirm
          title={`${words}?`}
          action={action}
          send={send}
          touches={signInKey}
          onClose={() => setAsking(false)}
        >
          <p>{children}</p>
        </Confirm>
      )}
    </>
  )
}
