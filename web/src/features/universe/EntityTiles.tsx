import { Link } from '@tanstack/react-router'
import { Gem, MapPin, UsersRound, Zap } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Entity } from '../../api/types'
import { Avatar } from '../../ui/Avatar'
import { classes } from '../../ui/classes'
import styles from './Entity.module.css'
import { entityByline } from './words'
import { type Place, placeLink } from './world'

const icons = { place: MapPin, group: UsersRound, object: Gem, event: Zap }

/** Stands for a portrait: a character's initials, or the sign of any other type. */
export function Emblem({
  entity: { type, name, name_only },
}: {
  entity: Pick<Entity, 'type' | 'name' | 'name_only'>
}) {
  const Icon = type !== 'character' && icons[type]
  return (
    <span data-entity={type} className={classes(styles.emblem, name_only && styles.unmet)}>
      {Icon ? <Icon strokeWidth={1.6} /> : <Avatar name={name} size="medium" />}
    </span>
  )
}

export function EntityFace({ entity, children }: { entity: Entity; children?: ReactNode }) {
  return (
    <>
      <Emblem entity={entity} />
      <span className={styles.words}>
        <span className={styles.name}>{entity.name}</span> {children}
      </span>
    </>
  )
}

interface Props {
  universeId: string
  part?: Place['part']
  entities: Entity[]
}

export function EntityTiles({ universeId, part, entities }: Props) {
  return (
    <ul className={styles.tiles}>
      {entities.map((entity) => (
        <li key={entity.id}>
          <Link {...placeLink(universeId, { part, entity: entity.id })} className={styles.tile}>
            <EntityFace entity={entity}>
              <small>{entityByline(entity)}</small>{' '}
              <span className={styles.blurb}>
                {entity.description ?? (entity.source === 'plugin' && entity.lore?.[0]?.description)}
              </span>
            </EntityFace>
          </Link>
        </li>
      ))}
    </ul>
  )
}
