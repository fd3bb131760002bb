import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { ReasonShelf } from '../../catalog/Cards'
import { MoreLink } from '../../ui/MoreLink'
import { Section } from '../../ui/Page'

/** Home asks for this row apart from the rest, so that it never waits for a taste to be learned. */
export function ForYou() {
  const { data } = useQuery({
    queryKey: ['catalog', 'for-you'],
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/recommendations', { signal })),
  })
  if (!data?.items.length) return null
  return (
    <Section title="For you" aside={<MoreLink to="/you/taste">Your taste</MoreLink>}>
      <ReasonShelf id="for-you" items={data.items} />
    </Section>
  )
}
