import { ArrowRight, Delete } from 'lucide-react'
import { useState } from 'react'
import { Button, Input } from 'react-aria-components'
import { errorMessage } from '../api/errors'
import { IconButton } from './Button'
import styles from './PinPad.module.css'

const shortest = 4
const longest = 12
// The keys are for fingers and pointers. The focus stays in the field, where a keyboard types.
const touchOnly = { excludeFromTabOrder: true, preventFocusOnPress: true }

interface Props {
  attempt: { isPending: boolean; error: unknown }
  onSubmit: (pin: string) => void
}

export function PinPad({ attempt, onSubmit }: Props) {
  const [pin, setPin] = useState('')
  const type = (text: string) => setPin(text.replace(/\D/g, '').slice(0, longest))
  const digit = (key: string) => (
    <Button key={key} {...touchOnly} className={styles.key} onPress={() => type(pin + key)}>
      {key}
    </Button>
  )
  return (
    <form
      className={styles.pad}
      onSubmit={(event) => {
        event.preventDefault()
        if (attempt.isPending) return
        onSubmit(pin)
        setPin('')
      }}
    >
      <Input
        aria-label="PIN"
        type="password"
        inputMode="none"
        autoComplete="off"
        autoFocus
        value={pin}
        onChange={(event) => type(event.target.value)}
        className={styles.entry}
      />
      <div className={styles.refusal}>
        {!!attempt.error && <p role="alert">{errorMessage(attempt.error)}</p>}
      </div>
      <div className={styles.keys}>
        {[...'123456789'].map(digit)}
        <IconButton
          {...touchOnly}
          icon={Delete}
          label="Delete the last digit"
          size="large"
          onPress={() => type(pin.slice(0, -1))}
        />
        {digit('0')}
        <IconButton
          type="submit"
          preventFocusOnPress
          icon={ArrowRight}
          label="Enter"
          variant="primary"
          size="large"
          isDisabled={pin.length < shortest}
          isPending={attempt.isPending}
        />
      </div>
    </form>
  )
}
