import { useQuery } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import type { Work } from '../../api/types'
import { ReasonShelf } from '../../catalog/Cards'
import { Section } from '../../ui/Page'

export function MoreLikeThis({ work: { id } }: { work: Work }) {
  const { data } = useQuery({
    queryKey: ['catalog', 'similar', id],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/works/{id}/similar', { params: { path: { id } }, signal })),
  })
  if (!data?.items.length) return null
  // The story's other forms and its Series have shelves of their own just above, so they go last here.
  const isAbove = ({ because }: { because: string }) => Number(because === 'story' || because === 'series')
  const items = [...data.items].sort((a, b) => isAbove(a) - isAbove(b))
  return (
    <Section title="More like this">
      <ReasonShelf id="similar" items={items} />
    </Section>
  )
}
