// Characters, as they are shown outside their Universe's own page.
import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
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
import { Emblem } from './EntityTiles'
import { formatOf, overlayLabel } from './words'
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

function whosWho(universeId: string, entity?: string) {
  return { ...placeLink(universeId, { part: 'who', entity }), resetScroll: true }
}

interface TileProps {
  entity: Entity
  /** Where its card is. Without one, the name leads nowhere. */
  universeId: string | undefined
  children: ReactNode
}

function CastTile({ entity, universeId, children }: TileProps) {
  return (
    <li className={styles.tile}>
      <Emblem entity={entity} />
      <span className={styles.words}>
        <span className={styles.name}>
          {universeId ? <Link {...whosWho(universeId, entity.id)}>{entity.name}</Link> : entity.name}
        </span>{' '}
        {children}
      </span>
    </li>
  )
}

export function WhoIsInIt({ work: { id, type, universe } }: { work: WorkDetail }) {
  const { data, error } = useCharacters('/api/v1/works/{id}/characters', id, topLevelTypes.includes(type))
  if (!data?.items.length && !error) return null
  const everyone = universe && whosWho(universe.id)
  const tile = (entity: Entity) => {
    const [appearance] = entity.appearances
    return (
      <CastTile key={entity.id} entity={entity} universeId={universe?.id}>
        <small>{joinFacts(entity.name_only ? 'Not met yet' : appearance?.role, overlayLabel(entity))}</small>{' '}
        <PlayedBy performers={appearance?.performers ?? []} />
      </CastTile>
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
    <CastTile
      key={entity.id}
      entity={entity}
      universeId={entity.appearances.find((one) => one.universe_id)?.universe_id}
    >
      {entity.appearances.map((appearance) => (
        <small key={appearance.work_id}>
          <Link to="/titles/$workId" params={{ workId: appearance.work_id }}>
            {appearance.title}
          </Link>
          {` · ${joinFacts(formatOf(appearance), appearance.performers.find((one) => one.person_id === personId)?.era)}`}
        </small>
      ))}
    </CastTile>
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
