import { useQuery } from '@tanstack/react-query'
import { allWorksQuery, workQuery } from '../../../api/queries'
import type { Schemas, Series, Work } from '../../../api/types'
import { Caption, cardClass, WorkCard } from '../../../catalog/Cards'
import { placeInSeries } from '../../../catalog/words'
import { shapeOf } from '../../../ui/Artwork'
import { joinFacts } from '../../../ui/format'
import { Section } from '../../../ui/Page'
import { Loading } from '../../../ui/Spinner'
import { ErrorState } from '../../../ui/States'
import { rowsOf, type Slot } from './rows'
import styles from './Series.module.css'

/** All that a Series holds, with what is not owned standing in its place. */
export function Manifest({ series, entries }: { series: Series; entries: Schemas['ManifestEntry'][] }) {
  const { data, error, refetch } = useQuery(allWorksQuery({ series: series.id }))
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const members = new Map(data.map((work) => [work.id, work]))
  return rowsOf(entries, data).map(({ title, slots }) => (
    <Section key={title} title={title}>
      <ul aria-label={title} data-shape={shapeOf(series.type)} className={styles.slots}>
        {slots.map((slot) => (
          <li key={slot.key}>
            <Card slot={slot} type={series.type} member={members.get(slot.workId ?? '')} />
          </li>
        ))}
      </ul>
    </Section>
  ))
}

function Card({
  slot: { entry, workId },
  type,
  member,
}: {
  slot: Slot
  type: Work['type']
  member: Work | undefined
}) {
  // An owned title may be filed under another Series.
  const elsewhere = useQuery({ ...workQuery(workId ?? ''), enabled: Boolean(workId) && !member }).data
  const work = member ?? elsewhere
  const position = (entry ?? work)?.position ?? null
  const note = joinFacts(
    placeInSeries({ type, position }),
    work?.year ?? entry?.date?.match(/^\d+/)?.[0],
    entry?.within && `In ${entry.within}`,
  )
  if (work) return <WorkCard work={work} frame={shapeOf(type)} note={note} />
  return (
    <div className={cardClass}>
      <Caption title={entry?.title ?? ''} note={note} />
      <span className={styles.ghost}>
        <span aria-hidden className={styles.ghostTitle}>
          {entry?.title}
        </span>{' '}
        <small>{workId ? 'In your library' : 'Not owned'}</small>
      </span>
    </div>
  )
}
