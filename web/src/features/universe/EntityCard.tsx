import { Link } from '@tanstack/react-router'
import { Fragment, type ReactNode } from 'react'
import type { Entity, Schemas } from '../../api/types'
import { OutsideLink, SmallPrint } from '../../catalog/Attribution'
import { formatAndYear } from '../../catalog/words'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { buttonClass } from '../../ui/Button'
import { Remark } from '../../ui/Entries'
import { Beside } from '../../ui/Form'
import { joinFacts } from '../../ui/format'
import { LoreCredit } from '../pluginlore/LoreCredit'
import styles from './Entity.module.css'
import { Emblem } from './EntityTiles'
import { kinOf, tiesOf } from './relationships'
import { entityNames, formatOf, sourceNames } from './words'
import { type Place, placeLink, type World } from './world'

interface Props {
  world: World
  entity: Entity
  /** The part of the page in which its links to others stay. */
  part: Place['part']
  actions?: ReactNode
}

/** All that may be told of one entity, below its name. */
export function EntityCard({ world, entity, part, actions }: Props) {
  const ties = tiesOf(entity.id, world.relationships)
  const onward = (to: Place['part'], words: string) => (
    <Link
      {...placeLink(world.id, { part: to, entity: entity.id })}
      className={buttonClass({ size: 'small' })}
    >
      {words}
    </Link>
  )
  return (
    <div className={styles.card}>
      <div className={styles.lead}>
        <Emblem entity={entity} />
        <div>
          <p>{joinFacts(entityNames[entity.type].one, entity.when)}</p>
          {entity.source !== 'plugin' && (
            <SmallPrint>
              <OutsideLink url={entity.page_url}>{sourceNames[entity.source]}</OutsideLink>
            </SmallPrint>
          )}
        </div>
      </div>
      {entity.name_only && (
        <Remark>
          Only the name is shown, so that nothing is given away. The rest appears once you have reached this
          in a title below, or have finished one, or when you switch off Hide spoilers.
        </Remark>
      )}
      {entity.description && <p className={styles.description}>{entity.description}</p>}
      {entity.lore?.map(({ credit, description, withheld }) => (
        <div key={credit.source_id}>
          {description && (
            <p dir="auto" className={styles.description}>
              {description}
            </p>
          )}
          {withheld && !entity.name_only && (
            <Remark>
              What this source says is hidden until you have finished every title that it draws on.
            </Remark>
          )}
          <LoreCredit lead="From" credit={credit} />
        </div>
      ))}
      {ties.length > 0 && (
        <div>
          <h3>Relationships</h3>
          <ul aria-label="Relationships">
            {ties.map(({ label, otherId, qualifiers, source, sourceName }) => (
              <li key={label + otherId + qualifiers} className={styles.tie}>
                <span>{label}</span>{' '}
                <span className={styles.words}>
                  <Link {...placeLink(world.id, { part, entity: otherId })}>{world.find(otherId)?.name}</Link>{' '}
                  <small>
                    {joinFacts(
                      qualifiers,
                      sourceName ? `From ${sourceName}` : source !== entity.source && sourceNames[source],
                    )}
                  </small>
                </span>
              </li>
            ))}
          </ul>
        </div>
      )}
      {entity.appearances.length > 0 && (
        <div>
          <h3>Appears in</h3>
          <ul aria-label="Appears in">
            {entity.appearances.map((appearance) => (
              <Appearance key={appearance.work_id} world={world} appearance={appearance} />
            ))}
          </ul>
        </div>
      )}
      <Beside>
        {ties.length > 0 && part !== 'graph' && onward('graph', 'See in the graph')}
        {kinOf(entity.id, world.relationships).length > 0 && onward('family', 'Family tree')}
        {ties.length > 0 && entity.type === 'character' && onward('path', 'Find a path')}
        {actions}
      </Beside>
    </div>
  )
}

function Appearance({ world, appearance }: { world: World; appearance: Schemas['Appearance'] }) {
  const work = world.works.find(({ id }) => id === appearance.work_id)
  return (
    <li className={styles.appearance}>
      {work && (
        <Artwork id={work.artwork_id} shape={shapeOf(work.type)} size="tiny" className={styles.thumb} />
      )}
      <span className={styles.words}>
        <Link to="/titles/$workId" params={{ workId: appearance.work_id }}>
          {appearance.title}
        </Link>{' '}
        <small>{joinFacts(work ? formatAndYear(work) : formatOf(appearance), appearance.role)}</small>{' '}
        <PlayedBy performers={appearance.performers} />
      </span>
    </li>
  )
}

export function PlayedBy({ performers }: { performers: Schemas['Performer'][] }) {
  if (performers.length === 0) return null
  return (
    <small>
      Played by{' '}
      {performers.map(({ name, era, person_id: personId }, index) => (
        <Fragment key={name}>
          {index > 0 && ', '}
          {personId ? (
            <Link to="/people/$personId" params={{ personId }}>
              {name}
            </Link>
          ) : (
            name
          )}
          {era && ` (${era})`}
        </Fragment>
      ))}
    </small>
  )
}
