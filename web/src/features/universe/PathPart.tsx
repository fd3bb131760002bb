import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Route, Unlink } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { SmallPrint } from '../../catalog/Attribution'
import { ChoiceField } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import entityStyles from './Entity.module.css'
import { EntityFace } from './EntityTiles'
import { NothingYet } from './NothingYet'
import styles from './Path.module.css'
import { qualifiersOf, sentenceOf } from './relationships'
import pageStyles from './Universe.module.css'
import { entityByline, entityNames } from './words'
import { foremost, placeLink, usePlace, type World } from './world'

export function PathPart({ world }: { world: World }) {
  const [{ entity, other }, move] = usePlace(world.id)
  const met = foremost(world, 'character').filter(({ name_only }) => !name_only)
  const from = met.find(({ id }) => id === entity) ?? met[0]
  const rest = met.filter((one) => one !== from)
  const to = rest.find(({ id }) => id === other) ?? rest[0]
  if (!from || !to) return <NothingYet world={world} icon={Route} title="A path needs two characters" />

  const byName = world.entities.filter((one) => met.includes(one))
  return (
    <Section title="How are they connected?">
      <div className={pageStyles.choices}>
        <ChoiceField
          label="From"
          value={from.id}
          options={byName}
          onChange={(id) => move({ entity: id, other: id === to.id ? from.id : to.id })}
        />
        <ChoiceField
          label="To"
          value={to.id}
          options={byName.filter((one) => one !== from)}
          onChange={(id) => move({ entity: from.id, other: id })}
        />
      </div>
      <div aria-live="polite">
        <Steps world={world} entity={from.id} other={to.id} />
      </div>
    </Section>
  )
}

function Steps({ world, entity, other }: { world: World; entity: string; other: string }) {
  const { id } = world
  const { data, error, refetch } = useQuery({
    queryKey: keys.universe(id, 'path', entity, other),
    queryFn: ({ signal }) =>
      unwrap(
        api.GET('/api/v1/universes/{id}/path', {
          params: { path: { id }, query: { entity, other } },
          signal,
        }),
      ),
    staleTime: 0,
  })
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  if (data.items.length === 0) {
    return (
      <EmptyState icon={Unlink} title="No path between them">
        Nothing that you know of so far joins them in four steps or fewer.
      </EmptyState>
    )
  }
  const stops = [entity]
  for (const step of data.items)
    stops.push(step.subject_id === stops.at(-1) ? step.object_id : step.subject_id)

  return (
    <ol aria-label="The path" className={styles.path}>
      {stops.map((stopId, index) => {
        const stop = world.find(stopId)
        const step = data.items[index]
        return (
          stop && (
            <li key={stopId}>
              <Link {...placeLink(id, { part: 'who', entity: stopId })} className={entityStyles.tile}>
                <EntityFace entity={stop}>
                  <small>{entityByline(stop) || entityNames[stop.type].one}</small>
                </EntityFace>
              </Link>
              {step && (
                <div className={styles.step}>
                  <p>{sentenceOf(step, (one) => world.find(one)?.name ?? 'someone')}</p>
                  <SmallPrint>{qualifiersOf(step)}</SmallPrint>
                </div>
              )}
            </li>
          )
        )
      })}
    </ol>
  )
}
