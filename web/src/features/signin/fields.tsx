// The parts of the forms that take credentials, marked so that a password manager knows each.
import type { ComponentProps, ReactNode } from 'react'
import { Form } from 'react-aria-components'
import { Button } from '../../ui/Button'
import { Field, FormError } from '../../ui/Field'
import styles from './forms.module.css'

type FieldProps = Partial<ComponentProps<typeof Field>>

export function EmailField(props: FieldProps) {
  return <Field label="Email" name="email" type="email" autoComplete="username" isRequired {...props} />
}

export function PasswordField(props: FieldProps) {
  return (
    <Field
      label="Password"
      name="password"
      type="password"
      autoComplete="current-password"
      isRequired
      {...props}
    />
  )
}

export function NewPasswordField(props: FieldProps) {
  return (
    <PasswordField
      label="New password"
      autoComplete="new-password"
      minLength={12}
      hint="At least 12 characters. A few unrelated words work well."
      {...props}
    />
  )
}

/** Tells a password manager whose password a form is about. */
export function KnownEmail({ email }: { email: string }) {
  return <input hidden readOnly name="email" type="email" autoComplete="username" value={email} />
}

/** A code that is copied from somewhere, and is no word. */
export function CodeField(props: FieldProps & { label: string }) {
  return <Field name="code" autoComplete="off" autoCorrect="off" spellCheck="false" isRequired {...props} />
}

export function AppCodeField(props: FieldProps) {
  return <CodeField label="Six-digit code" autoComplete="one-time-code" inputMode="numeric" {...props} />
}

interface PageFormProps {
  /** The words on the button that sends it. */
  action: string
  change: { isPending: boolean; error: unknown }
  onSubmit: () => void
  children: ReactNode
}

/** The form of a page that stands outside the app. */
export function PageForm({ action, change, onSubmit, children }: PageFormProps) {
  return (
    <Form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault()
        if (!change.isPending) onSubmit()
      }}
    >
      {children}
      <FormError error={change.error} />
      <Button
        type="submit"
        variant="primary"
        size="large"
        isPending={change.isPending}
        className={styles.submit}
      >
        {action}
      </Button>
    </Form>
  )
}

/** The other ways on from a page, as links and TextButtons. */
export function OtherWays({ children }: { children: ReactNode }) {
  return <div className={styles.otherWays}>{children}</div>
}

export function TextButton({ onPress, children }: { onPress: () => void; children: ReactNode }) {
  return (
    <button type="button" onClick={onPress}>
      {children}
    </button>
  )
}
