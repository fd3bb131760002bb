import { type ErrorComponentProps, Link } from '@tanstack/react-router'
import { Compass } from 'lucide-react'
import { buttonClass } from '../ui/Button'
import { EmptyState, ErrorState } from '../ui/States'
import { useDocumentTitle } from '../ui/useDocumentTitle'

export function NotFoundPage() {
  useDocumentTitle('Page not found')
  return (
    <EmptyState
      icon={Compass}
      title="There is no such page"
      level={1}
      action={
        <Link to="/" className={buttonClass({ variant: 'primary' })}>
          Go Home
        </Link>
      }
    >
      The address may be mistyped, or the link out of date.
    </EmptyState>
  )
}

/** Retries by reloading, which also mends a page whose script went with an upgrade of the server. */
export function CrashPage({ error }: ErrorComponentProps) {
  return <ErrorState error={error} level={1} onRetry={() => window.location.reload()} />
}
