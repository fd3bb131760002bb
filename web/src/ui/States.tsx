import { CloudOff, type LucideIcon, SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { errorMessage, hasStatus } from '../api/errors'
import { Button } from './Button'
import styles from './States.module.css'

interface EmptyProps {
  icon: LucideIcon
  title: string
  /** Use 1 when the state is the whole page. */
  level?: 1 | 2
  action?: ReactNode
  children?: ReactNode
}

export function EmptyState({ icon: Icon, title, level = 2, action, children }: EmptyProps) {
  const Heading = level === 1 ? 'h1' : 'h2'
  return (
    <div className={styles.state}>
      <div className={styles.niche}>
        <Icon size={30} strokeWidth={1.5} />
      </div>
      <Heading className={styles.title}>{title}</Heading>
      {children && <p className={styles.text}>{children}</p>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  )
}

interface ErrorProps extends Pick<EmptyProps, 'level' | 'action'> {
  error: unknown
  title?: string
  onRetry?: () => void
}

export function ErrorState({ error, title, level, action, onRetry }: ErrorProps) {
  const absent = hasStatus(error, 404)
  return (
    <div role="alert">
      <EmptyState
        icon={absent ? SearchX : CloudOff}
        title={title ?? (absent ? 'Not in your library' : 'That did not load')}
        level={level}
        action={
          <>
            {onRetry && !absent && <Button onPress={() => onRetry()}>Try again</Button>}
            {action}
          </>
        }
      >
        {errorMessage(error)}
      </EmptyState>
    </div>
  )
}
