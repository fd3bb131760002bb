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
  return (
    <Section title="More like this">
      <ReasonShelf id="similar" items={data.items} />
    </Section>
  )
}
