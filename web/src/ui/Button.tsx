import type { LucideIcon } from 'lucide-react'
import type { ReactNode, Ref } from 'react'
import { Button as AriaButton, type ButtonProps as AriaButtonProps } from 'react-aria-components'
import styles from './Button.module.css'
import { classes } from './classes'
import { Spinner } from './Spinner'

export interface ButtonLook {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger'
  size?: 'small' | 'medium' | 'large'
}

interface BaseProps extends ButtonLook, Omit<AriaButtonProps, 'className' | 'children'> {
  className?: string
  /** Paints the icon solid, as suits Play and Pause. */
  filled?: boolean
  ref?: Ref<HTMLButtonElement>
}

/** The classes that make a link look like a button. */
export function buttonClass({ variant = 'secondary', size = 'medium' }: ButtonLook = {}): string {
  return classes(styles.button, styles[variant], styles[size])
}

export function iconButtonClass({ variant = 'ghost', size }: ButtonLook = {}): string {
  return classes(buttonClass({ variant, size }), styles.round)
}

/**
 * A pending button keeps the focus and ignores presses. React Aria's own version of this leaves
 * announcements in the page that point at nothing once the button has gone with its form.
 */
function whilePending({ isPending, ...props }: AriaButtonProps): AriaButtonProps {
  return isPending ? { ...props, type: 'button', onPress: undefined, 'aria-disabled': true } : props
}

export function Button({
  variant,
  size,
  icon: Icon,
  filled,
  className,
  children,
  ...props
}: BaseProps & { icon?: LucideIcon; children: ReactNode }) {
  return (
    <AriaButton {...whilePending(props)} className={classes(buttonClass({ variant, size }), className)}>
      {props.isPending ? (
        <Spinner label="Working" />
      ) : (
        Icon && <Icon fill={filled ? 'currentColor' : 'none'} />
      )}
      {children}
    </AriaButton>
  )
}

export function IconButton({
  variant,
  size,
  icon: Icon,
  filled,
  label,
  className,
  ...props
}: BaseProps & { icon: LucideIcon; label: string }) {
  return (
    <AriaButton
      {...whilePending(props)}
      aria-label={label}
      className={classes(iconButtonClass({ variant, size }), className)}
    >
      <span title={label} className={styles.hint}>
        <Icon fill={filled ? 'currentColor' : 'none'} />
      </span>
    </AriaButton>
  )
}
