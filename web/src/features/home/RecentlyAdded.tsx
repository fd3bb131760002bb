import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query'
import { useNavigate, useSearch } from '@tanstack/react-router'
import { worksQuery } from '../../api/queries'
import type { Row, WorkType } from '../../api/types'
import { WorkShelf } from '../../catalog/Cards'
import { byline, typeNames, typeOptions } from '../../catalog/words'
import { Chips } from '../../ui/Chips'
import { joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { ErrorState } from '../../ui/States'

const shelfLength = 24

export function RecentlyAdded({ row, types }: { row: Row; types: WorkType[] }) {
  const { recent } = useSearch({ from: '/signed-in/shell/' })
  const navigate = useNavigate()
  const chosen = types.filter((type) => recent?.split(',').includes(type))
  const filtered = useInfiniteQuery({
    ...worksQuery({ type: chosen, sort: 'added', limit: shelfLength }),
    enabled: chosen.length > 0,
    placeholderData: keepPreviousData,
  })
  const works = (chosen.length > 0 && filtered.data?.pages[0]?.items) || row.items

  const filters = types.length > 1 && (
    <Chips
      label="Types of title"
      multiple
      options={typeOptions(types)}
      selected={chosen}
      onChange={(next) =>
        navigate({ to: '/', search: { recent: next.join(',') }, replace: true, resetScroll: false })
      }
    />
  )
  return (
    <Section title={row.title} aside={filters}>
      {filtered.isLoadingError ? (
        <ErrorState error={filtered.error} onRetry={filtered.refetch} />
      ) : (
        <WorkShelf
          key={chosen.join()}
          id={row.id}
          works={works}
          note={(work) => joinFacts(typeNames[work.type].one, byline(work))}
        />
      )}
    </Section>
  )
}
