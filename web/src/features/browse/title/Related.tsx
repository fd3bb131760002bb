import { useInfiniteQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { ChevronRight } from 'lucide-react'
import { worksQuery } from '../../../api/queries'
import type { WorkDetail } from '../../../api/types'
import { PersonTile, StartCard, tileListClass, WorkShelf } from '../../../catalog/Cards'
import { placeInSeries } from '../../../catalog/words'
import { buttonClass } from '../../../ui/Button'
import { joinFacts } from '../../../ui/format'
import { Section } from '../../../ui/Page'
import { Folded } from './Folded'
import { peopleOf } from './facts'
import styles from './Sections.module.css'

export function UpNext({ work }: { work: WorkDetail }) {
  if (work.type !== 'episode' || !work.next) return null
  return (
    <Section title="Next episode">
      <div className={styles.episodes}>
        <StartCard work={work.next} />
      </div>
    </Section>
  )
}

const shelfLength = 24

export function MoreInSeries({
  work,
  series,
}: {
  work: WorkDetail
  series: NonNullable<WorkDetail['series']>
}) {
  const members = useInfiniteQuery(worksQuery({ series: series.id })).data?.pages[0]?.items ?? []
  if (members.length < 2) return null
  // In a long run, the shelf starts just before this title.
  const here = members.findIndex(({ id }) => id === work.id)
  const from = Math.max(0, Math.min(here - 2, members.length - shelfLength))
  return (
    <Section
      title={series.title}
      aside={
        <Link
          to="/series/$seriesId"
          params={{ seriesId: series.id }}
          className={buttonClass({ variant: 'ghost', size: 'small' })}
        >
          See the Series
          <ChevronRight />
        </Link>
      }
    >
      <WorkShelf
        id="members"
        works={members.slice(from, from + shelfLength)}
        note={(member) => joinFacts(placeInSeries(member), member.id === work.id ? 'This one' : member.year)}
      />
    </Section>
  )
}

export function Credits({ work }: { work: WorkDetail }) {
  if (work.credits.length === 0) return null
  return (
    <Section title="Credits">
      <Folded items={peopleOf(work.credits)} shown={10} noun="people">
        {(people) => (
          <ul className={tileListClass}>
            {people.map((person) => (
              <li key={person.id}>
                <PersonTile {...person} />
              </li>
            ))}
          </ul>
        )}
      </Folded>
    </Section>
  )
}
