import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { HeartHandshake } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { buttonClass } from '../../ui/Button'
import { keyOf } from './queries'

/** The way to what waits for one's review, while anything does. */
export function ContributionsLink() {
  const waiting = useQuery({
    queryKey: keyOf('reviews'),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/reviews', { signal })),
  }).data?.count
  if (!waiting) return null
  return (
    <Link to="/view/contributions" className={buttonClass({ variant: 'primary', size: 'small' })}>
      <HeartHandshake />
      {waiting} to review
    </Link>
  )
}
