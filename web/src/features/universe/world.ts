import { useNavigate, useSearch } from '@tanstack/react-router'
import type { Entity, Relationship, Schemas, Work } from '../../api/types'
import { distinct } from './relationships'

export const universeRoute = '/signed-in/shell/universes/$universeId'

/** All of a Universe that this profile may be told. */
export interface World {
  id: string
  works: Work[]
  entities: Entity[]
  relationships: Relationship[]
  hiddenCount: number
  find: (id: string | undefined) => Entity | undefined
}

export function worldOf(id: string, works: Work[], graph: Schemas['Graph']): World {
  const byId = new Map<string | undefined, Entity>(graph.entities.map((entity) => [entity.id, entity]))
  return {
    id,
    works,
    entities: graph.entities,
    relationships: distinct(graph.relationships),
    hiddenCount: graph.hidden_count,
    find: (entityId) => byId.get(entityId),
  }
}

/** The entities of a type, those with the most relationships first. */
export function foremost({ entities, relationships }: World, type: Entity['type']): Entity[] {
  const ties = new Map<string, number>()
  for (const id of relationships.flatMap((r) => [r.subject_id, r.object_id]))
    ties.set(id, (ties.get(id) ?? 0) + 1)
  const weight = (entity: Entity) => (entity.name_only ? -1 : (ties.get(entity.id) ?? 0))
  return entities.filter((entity) => entity.type === type).sort((a, b) => weight(b) - weight(a))
}

export interface Place {
  part?: 'who' | 'timeline' | 'graph' | 'family' | 'path'
  entity?: string
  other?: string
}

/** The properties of a link to somewhere in a Universe. The page stays where it is scrolled to. */
export function placeLink(universeId: string, search: Place) {
  return {
    to: '/universes/$universeId',
    params: { universeId },
    search,
    resetScroll: false,
    activeOptions: { exact: true },
  } as const
}

/** Where on the page one is, and a way to change some of that. */
export function usePlace(universeId: string) {
  const place: Place = useSearch({ from: universeRoute })
  const navigate = useNavigate()
  const move = (change: Place) =>
    navigate({ ...placeLink(universeId, { ...place, ...change }), replace: true })
  return [place, move] as const
}
