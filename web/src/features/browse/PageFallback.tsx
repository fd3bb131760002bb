import { Link } from '@tanstack/react-router'
import { buttonClass } from '../../ui/Button'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'

/** Stands for a page whose subject has not arrived, or cannot. */
export function PageFallback({ query }: { query: { error: unknown; refetch: () => void } }) {
  if (!query.error) return <Loading />
  return (
    <ErrorState
      error={query.error}
      level={1}
      onRetry={query.refetch}
      action={
        <Link to="/" className={buttonClass()}>
          Go Home
        </Link>
      }
    />
  )
}
