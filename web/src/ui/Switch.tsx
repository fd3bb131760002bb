import type { ReactNode } from 'react'
import { Switch as AriaSwitch, type SwitchProps } from 'react-aria-components'
import styles from './Switch.module.css'

export function Switch({
  hint,
  children,
  ...props
}: Omit<SwitchProps, 'className' | 'children'> & { hint?: string; children: ReactNode }) {
  return (
    <AriaSwitch {...props} className={styles.switch}>
      <span className={styles.words}>
        {children} {hint && <small>{hint}</small>}
      </span>
      <span className={styles.track} />
    </AriaSwitch>
  )
}
