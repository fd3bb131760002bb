import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { useNavigate, useParams, useSearch } from '@tanstack/react-router'
import { UserRound } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { worksQuery } from '../../api/queries'
import type { WorkType } from '../../api/types'
import { TextCredit } from '../../catalog/Attribution'
import { Banner, BannerActions, BannerHeading } from '../../catalog/Banner'
import { WorkCard } from '../../catalog/Cards'
import { frameFor } from '../../catalog/Cover'
import { Description } from '../../catalog/Description'
import { byline, describeRoles, topLevelTypes, typeAndYear, typeNames } from '../../catalog/words'
import { Avatar } from '../../ui/Avatar'
import { Chips } from '../../ui/Chips'
import { Page, Section } from '../../ui/Page'
import { EmptyState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { VirtualGrid } from '../../ui/VirtualGrid'
import { PersonMarks } from '../personal/Marks'
import { PartsPlayed } from '../universe/Cast'
import { PageFallback } from './PageFallback'
import { About } from './person/About'

export function PersonPage() {
  const { personId: id } = useParams({ from: '/signed-in/shell/people/$personId' })
  const query = useQuery({
    queryKey: keys.person(id),
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/people/{id}', { params: { path: { id } }, signal })),
  })
  const person = query.data
  useDocumentTitle(person?.name)
  if (!person) return <PageFallback query={query} />

  return (
    <>
      <Banner
        artworkId={person.artwork_id}
        picture={
          <Avatar
            name={person.name}
            size="large"
            portraitId={person.has_portrait ? person.artwork_id : null}
          />
        }
      >
        <BannerHeading eyebrow={describeRoles(person.roles)} title={person.name} />
        <BannerActions>
          <PersonMarks person={person} />
        </BannerActions>
        {person.description && (
          <Description
            text={person.description}
            credit={
              person.description_url && (
                <TextCredit source={{ id: 'wikipedia', name: 'Wikipedia', url: person.description_url }} />
              )
            }
          />
        )}
      </Banner>
      <Page>
        <About person={person} />
        <PartsPlayed personId={id} />
        <Section title="In your library">
          <CreditedTitles personId={id} />
        </Section>
      </Page>
    </>
  )
}

function useCredited(person: string, type: WorkType[]) {
  return useInfiniteQuery(worksQuery({ person, type, sort: 'year' }))
}

/** Songs and episodes are listed apart, so that they do not bury whole titles. */
function CreditedTitles({ personId }: { personId: string }) {
  const { type } = useSearch({ from: '/signed-in/shell/people/$personId' })
  const navigate = useNavigate()
  const titles = { id: 'titles', name: 'Titles', query: useCredited(personId, topLevelTypes) } as const
  const lists = [
    titles,
    { id: 'track', name: typeNames.track.many, query: useCredited(personId, ['track']) } as const,
    { id: 'episode', name: typeNames.episode.many, query: useCredited(personId, ['episode']) } as const,
  ].filter(({ query }) => query.data?.pages[0]?.items.length)
  const shown =
    lists.find(({ id }) => id === type) ?? (titles.query.isSuccess ? lists[0] : undefined) ?? titles
  const frame = frameFor(shown.query.data?.pages[0]?.items.map((work) => work.type) ?? [])

  return (
    <>
      {lists.length > 1 && (
        <Chips
          label="Credits"
          options={lists}
          selected={[shown.id]}
          onChange={([next]) =>
            navigate({
              to: '/people/$personId',
              params: { personId },
              search: { type: next === 'titles' ? undefined : next },
              replace: true,
              resetScroll: false,
            })
          }
        />
      )}
      <VirtualGrid
        label={shown.name}
        query={shown.query}
        shape={frame}
        empty={<EmptyState icon={UserRound} title="No titles in your library" />}
      >
        {(work) => (
          <WorkCard work={work} frame={frame} note={shown === titles ? typeAndYear(work) : byline(work)} />
        )}
      </VirtualGrid>
    </>
  )
}
