import { Link } from '@tanstack/react-router'
import { Waypoints, X } from 'lucide-react'
import { lazy, Suspense, useEffect, useMemo, useRef, useState } from 'react'
import { ToggleButton } from 'react-aria-components'
import type { Entity } from '../../../api/types'
import { IconButton } from '../../../ui/Button'
import { Remark } from '../../../ui/Entries'
import { formatCount } from '../../../ui/format'
import { Loading } from '../../../ui/Spinner'
import { EntityCard } from '../EntityCard'
import { NothingYet } from '../NothingYet'
import { tiesOf } from '../relationships'
import { entityNames, entityTypes } from '../words'
import { placeLink, usePlace, type World } from '../world'
import styles from './Graph.module.css'

const Canvas = lazy(async () => ({ default: (await import('./Canvas')).Canvas }))

/** The picture, and beside it the same entities and relationships as a list that needs no pointer. */
export function GraphPart({ world }: { world: World }) {
  const [{ entity }, move] = usePlace(world.id)
  const [leftOut, setLeftOut] = useState<Entity['type'][]>([])
  const shown = useMemo(
    () => world.entities.filter(({ type }) => !leftOut.includes(type)),
    [world.entities, leftOut],
  )
  const selected = world.find(entity)
  const heading = useFocusFollowing(selected?.id)
  if (world.relationships.length === 0)
    return <NothingYet world={world} icon={Waypoints} title="No relationships yet" />

  return (
    <>
      <fieldset aria-label="Types shown" className={styles.filters}>
        {entityTypes
          .filter((type) => world.entities.some((one) => one.type === type))
          .map((type) => (
            <ToggleButton
              key={type}
              data-entity={type}
              isSelected={!leftOut.includes(type)}
              onChange={(on) => setLeftOut(on ? leftOut.filter((one) => one !== type) : [...leftOut, type])}
              className={styles.filter}
            >
              <span className={styles.sign} />
              {entityNames[type].many}
            </ToggleButton>
          ))}
      </fieldset>
      <div className={styles.layout}>
        <div className={styles.stage}>
          <Suspense fallback={<Loading />}>
            <Canvas
              entities={shown}
              relationships={world.relationships}
              selectedId={selected?.id}
              onSelect={(id) => move({ entity: id })}
            />
          </Suspense>
        </div>
        <section key={selected?.id} aria-label={selected?.name ?? 'In the graph'} className={styles.panel}>
          <div className={styles.heading}>
            <h2 ref={heading} tabIndex={-1}>
              {selected?.name ?? 'In the graph'}
            </h2>
            {selected && (
              <IconButton
                icon={X}
                size="small"
                label="Back to the list"
                onPress={() => move({ entity: undefined })}
              />
            )}
          </div>
          {selected ? (
            <EntityCard world={world} entity={selected} part="graph" />
          ) : (
            <Listing world={world} entities={shown} />
          )}
        </section>
      </div>
    </>
  )
}

/** The link that was followed leaves with the panel, so the focus goes to the new panel's heading. */
function useFocusFollowing(selectedId: string | undefined) {
  const heading = useRef<HTMLHeadingElement>(null)
  const previous = useRef(selectedId)
  useEffect(() => {
    if (previous.current !== selectedId) heading.current?.focus({ preventScroll: true })
    previous.current = selectedId
  }, [selectedId])
  return heading
}

function Listing({ world, entities }: { world: World; entities: Entity[] }) {
  if (entities.length === 0) return <Remark>Every type is switched off.</Remark>
  return (
    <ul>
      {entities.map(({ id, type, name, name_only }) => (
        <li key={id} data-entity={type}>
          <Link {...placeLink(world.id, { part: 'graph', entity: id })} className={styles.entry}>
            <span className={styles.sign} />
            <span>{name}</span> <span className="visually-hidden">{entityNames[type].one}</span>{' '}
            <small>
              {name_only ? 'Not met yet' : formatCount(tiesOf(id, world.relationships).length, 'tie')}
            </small>
          </Link>
        </li>
      ))}
    </ul>
  )
}
