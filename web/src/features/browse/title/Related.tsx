import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { allWorksQuery, worksQuery } from '../../../api/queries'
import type { WorkDetail } from '../../../api/types'
import { PersonTile, StartShelf, tileListClass, WorkShelf } from '../../../catalog/Cards'
import { placeInSeries, topLevelTypes, typeAndYear } from '../../../catalog/words'
import { joinFacts } from '../../../ui/format'
import { MoreLink } from '../../../ui/MoreLink'
import { Section } from '../../../ui/Page'
import { Folded } from './Folded'
import { leadCredits, peopleOf } from './facts'

const shelfLength = 24

/** The rest of an episode's season or, at its end, the start of the next. */
export function UpNext({ episode }: { episode: WorkDetail }) {
  const season = useQuery(allWorksQuery({ parent: episode.parent_id ?? episode.id })).data ?? []
  const rest = season.slice(season.findIndex(({ id }) => id === episode.id) + 1)
  if (!episode.next) return null
  return (
    <Section title="Up next">
      <StartShelf id="next" works={rest.length > 0 ? rest.slice(0, shelfLength) : [episode.next]} />
    </Section>
  )
}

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
        <MoreLink to="/series/$seriesId" params={{ seriesId: series.id }}>
          See the Series
        </MoreLink>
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

/** What else its author, artist or director made, beyond the title's own Series. */
export function MoreFromCreator({ work }: { work: WorkDetail }) {
  const creator = leadCredits(work)[0]?.people[0]
  const { data } = useInfiniteQuery({
    ...worksQuery({ person: creator?.person_id, type: topLevelTypes, sort: 'year' }),
    enabled: Boolean(creator),
  })
  const others = data?.pages[0]?.items.filter(
    ({ id, series }) => id !== work.id && !(series && series.id === work.series?.id),
  )
  if (!creator || !others?.length) return null
  return (
    <Section
      title={`More from ${creator.name}`}
      aside={
        <MoreLink to="/people/$personId" params={{ personId: creator.person_id }}>
          See all
        </MoreLink>
      }
    >
      <WorkShelf id="creator" works={others.slice(0, shelfLength)} note={typeAndYear} />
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
