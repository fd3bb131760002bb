// Characters, as they are shown outside their Universe's own page.
import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Entity, WorkDetail } from '../../api/types'
import { topLevelTypes } from '../../catalog/words'
import { FormError } from '../../ui/Field'
import { joinFacts } from '../../ui/format'
import { MoreLink } from '../../ui/MoreLink'
import { Section } from '../../ui/Page'
import { Folded } from '../browse/title/Folded'
import styles from './Entity.module.css'
import { PlayedBy } from './EntityCard'
import { Emblem, EntityFace } from './EntityTiles'
import { formatOf } from './words'
import { placeLink } from './world'

function useCharacters(
  path: '/api/v1/works/{id}/characters' | '/api/v1/people/{id}/characters',
  id: string,
  enabled = true,
) {
  return useQuery({
    queryKey: keys.characters(id),
    queryFn: ({ signal }) => unwrap(api.GET(path, { params: { path: { id } }, signal })),
    enabled,
  })
}

export function WhoIsInIt({ work: { id, type, universe } }: { work: WorkDetail }) {
  const { data, error } = useCharacters('/api/v1/works/{id}/characters', id, topLevelTypes.includes(type))
  if (!data?.items.length && !error) return null
  const whosWho = (entity?: string) =>
    universe && { ...placeLink(universe.id, { part: 'who', entity }), resetScroll: true }
  const everyone = whosWho()
  const tile = (entity: Entity) => {
    const card = whosWho(entity.id)
    const [appearance] = entity.appearances
    return (
      <li key={entity.id} className={styles.tile}>
        <Emblem entity={entity} />
        <span className={styles.words}>
          <span className={styles.name}>{card ? <Link {...card}>{entity.name}</Link> : entity.name}</span>{' '}
          <small>{entity.name_only ? 'Not met yet' : appearance?.role}</small>{' '}
          <PlayedBy performers={appearance?.performers ?? []} />
        </span>
      </li>
    )
  }
  return (
    <Section title="Who is in it" aside={everyone && <MoreLink {...everyone}>Who’s who</MoreLink>}>
      <FormError error={!data && error} />
      <Folded items={data?.items ?? []} shown={8} noun="characters">
        {(shown) => <ul className={styles.tiles}>{shown.map(tile)}</ul>}
      </Folded>
    </Section>
  )
}

export function PartsPlayed({ personId }: { personId: string }) {
  const { data, error } = useCharacters('/api/v1/people/{id}/characters', personId)
  if (!data?.items.length && !error) return null
  const tile = (entity: Entity) => (
    <li key={entity.id} className={styles.tile}>
      <EntityFace entity={entity}>
        {entity.appearances.map((appearance) => (
          <small key={appearance.work_id}>
            <Link to="/titles/$workId" params={{ workId: appearance.work_id }}>
              {appearance.title}
            </Link>
            {` · ${joinFacts(formatOf(appearance), appearance.performers.find((one) => one.person_id === personId)?.era)}`}
          </small>
        ))}
      </EntityFace>
    </li>
  )
  return (
    <Section title="Has played">
      <FormError error={!data && error} />
      <Folded items={data?.items ?? []} shown={8} noun="characters">
        {(shown) => <ul className={styles.tiles}>{shown.map(tile)}</ul>}
      </Folded>
    </Section>
  )
}
