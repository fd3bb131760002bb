import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { HeartHandshake } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { buttonClass, iconButtonClass } from '../../ui/Button'
import { contributionsQuery, keyOf } from './queries'

/** The way to what one has sent and what waits for one's review. It shows once there is any. */
export function ContributionsLink() {
  const any = useInfiniteQuery(contributionsQuery).data?.pages[0]?.items.length
  const waiting = useQuery({
    queryKey: keyOf('reviews'),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/view/reviews', { signal })),
  }).data?.count
  if (!any) return null
  return waiting ? (
    <Link to="/view/contributions" className={buttonClass({ variant: 'primary', size: 'small' })}>
      <HeartHandshake />
      {waiting} to review
    </Link>
  ) : (
    <Link
      to="/view/contributions"
      aria-label="Contributions"
      title="Contributions"
      className={iconButtonClass()}
    >
      <HeartHandshake />
    </Link>
  )
}
