// How those in a Universe are spoken of.
import type { Entity } from '../../api/types'
import { typeNames } from '../../catalog/words'
import { formatList, joinFacts } from '../../ui/format'

export const entityNames: Record<Entity['type'], { one: string; many: string }> = {
  character: { one: 'Character', many: 'Characters' },
  place: { one: 'Place', many: 'Places' },
  group: { one: 'Group', many: 'Groups' },
  object: { one: 'Object', many: 'Objects' },
  event: { one: 'Event', many: 'Events' },
}

export const entityTypes = Object.keys(entityNames) as Entity['type'][]

export const sourceNames: Record<Entity['source'], string> = {
  wikidata: 'From Wikidata',
  lore: 'From a lore file',
  person: 'Added by hand',
  plugin: 'From a plugin',
}

export function formatOf({ work_type }: Entity['appearances'][number]): string {
  return typeNames[work_type].one
}

export function performersOf({ appearances }: Entity): string[] {
  return [...new Set(appearances.flatMap(({ performers }) => performers.map(({ name }) => name)))]
}

/** Says where one comes from who is only in a plugin's lore. */
export function overlayLabel({ source, lore }: Entity) {
  return source === 'plugin' && `From ${lore?.[0]?.credit.name}`
}

/** The line under a name. */
export function entityByline(entity: Entity): string {
  const performers = performersOf(entity)
  return joinFacts(
    entity.name_only ? 'Not met yet' : entity.appearances.find(({ role }) => role)?.role,
    overlayLabel(entity),
    performers.length > 0 && `Played by ${formatList(performers)}`,
  )
}
