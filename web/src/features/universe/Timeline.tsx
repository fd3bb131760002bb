import { Link } from '@tanstack/react-router'
import type { Entity } from '../../api/types'
import { tileListClass, WorkTile } from '../../catalog/Cards'
import { formatAndYear } from '../../catalog/words'
import { Remark } from '../../ui/Entries'
import { formatPartialDate } from '../../ui/format'
import { Section } from '../../ui/Page'
import { AddEntity } from './editing/EntityEditor'
import { whyEmpty } from './NothingYet'
import { tiesOf } from './relationships'
import styles from './Timeline.module.css'
import { overlayLabel } from './words'
import { placeLink, type World } from './world'

export function Timeline({ world }: { world: World }) {
  const place = ({ order }: Entity) => order ?? Number.MAX_SAFE_INTEGER
  const events = world.entities.filter(({ type }) => type === 'event').sort((a, b) => place(a) - place(b))
  const years = [...new Set(world.works.map(({ year }) => year))]
  return (
    <div className={styles.columns}>
      <Section
        title="In the story"
        aside={
          <AddEntity world={world} type="event">
            Add an event
          </AddEntity>
        }
      >
        {events.length === 0 ? (
          <Remark>No events yet. {whyEmpty(world)}</Remark>
        ) : (
          <ol className={styles.line}>
            {events.map((event) => (
              <StoryEvent key={event.id} world={world} event={event} />
            ))}
          </ol>
        )}
      </Section>
      <Section title="As released">
        <ol className={styles.line}>
          {years.map((year) => (
            <li key={year}>
              <p className={styles.when}>{year ?? 'Year unknown'}</p>
              <ul className={tileListClass}>
                {world.works
                  .filter((work) => work.year === year)
                  .map((work) => (
                    <li key={work.id}>
                      <WorkTile work={work} note={formatAndYear({ ...work, year: null })} />
                    </li>
                  ))}
              </ul>
            </li>
          ))}
        </ol>
      </Section>
    </div>
  )
}

function StoryEvent({ world, event }: { world: World; event: Entity }) {
  const card = (entity: string) => placeLink(world.id, { part: 'timeline', entity })
  const involved = new Set(tiesOf(event.id, world.relationships).map(({ otherId }) => world.find(otherId)))
  const when = event.when ? formatPartialDate(event.when) : event.order === undefined && 'Time unknown'
  return (
    <li>
      {when && <p className={styles.when}>{when}</p>}
      <h3 className={styles.event}>
        <Link {...card(event.id)}>{event.name}</Link>
      </h3>
      {event.description && <Remark>{event.description}</Remark>}
      {event.source === 'plugin' && <Remark>{overlayLabel(event)}</Remark>}
      <p className={styles.involved}>
        {[...involved].map(
          (other) =>
            other && (
              <Link key={other.id} {...card(other.id)} data-entity={other.type}>
                {other.name}
              </Link>
            ),
        )}
      </p>
    </li>
  )
}
