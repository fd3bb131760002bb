// One of the cast, as far as the story has introduced them.
import { Link } from '@tanstack/react-router'
import type { Schemas } from '../../api/types'
import { placeInSeries, typeNames } from '../../catalog/words'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { Avatar } from '../../ui/Avatar'
import { formatClock, formatList, joinFacts } from '../../ui/format'
import { Emblem } from '../universe/EntityTiles'
import { distinct, tiesOf } from '../universe/relationships'
import { entityNames } from '../universe/words'
import styles from './Companion.module.css'
import type { Met, Scene } from './queries'

export function Face({ met, as: Name }: { met: Met; as: 'h2' | 'b' }) {
  const Box = Name === 'h2' ? 'div' : 'span'
  const players = met.performers.map(({ name }) => name)
  const byline = joinFacts(
    met.type !== 'character' && entityNames[met.type].one,
    met.role,
    players.length > 0 && `Played by ${formatList(players)}`,
  )
  return (
    <Box className={styles.face}>
      <Emblem entity={met} />
      <Box className={styles.names}>
        <Name>{met.name}</Name> <small>{byline || (Name === 'b' && met.description)}</small>
      </Box>
    </Box>
  )
}

export function Particulars({ met, scene }: { met: Met; scene: Scene }) {
  const ties = tiesOf(met.id, distinct(scene.ties))
  return (
    <div className={styles.particulars}>
      {met.line && (
        <blockquote>
          {met.line} <small>{formatClock((met.line_seconds ?? 0) - scene.start_seconds)}</small>
        </blockquote>
      )}
      <p className={met.description ? undefined : styles.muted}>
        {met.description ?? 'Nothing more can be told yet.'}
      </p>
      {ties.length > 0 && (
        <ul aria-label="Relationships" className={styles.ties}>
          {ties.map(({ label, otherId }) => (
            <li key={label + otherId}>
              <small>{label}</small> {scene.cast.find(({ id }) => id === otherId)?.name}
            </li>
          ))}
        </ul>
      )}
      <Titles label={`${met.name} is also in`} titles={met.also_in} />
      {met.performers.map(({ name, person_id: personId, portrait_id, also_in }) => (
        <div key={name} className={styles.performer}>
          <p>
            <Avatar name={name} portraitId={portrait_id} />
            <span>
              <small>Played by</small>{' '}
              {personId ? (
                <Link to="/people/$personId" params={{ personId }}>
                  {name}
                </Link>
              ) : (
                name
              )}
            </span>
          </p>
          <Titles label={`${name} is also in`} titles={also_in} />
        </div>
      ))}
    </div>
  )
}

function Titles({ label, titles }: { label: string; titles: Schemas['TitleRef'][] }) {
  if (titles.length === 0) return null
  return (
    <div>
      <p aria-hidden className={styles.label}>
        {label}
      </p>
      <ul aria-label={label} className={styles.titles}>
        {titles.map((title) => (
          <li key={title.id}>
            <Link to="/titles/$workId" params={{ workId: title.id }}>
              <Artwork id={title.artwork_id} shape={shapeOf(title.type)} size="tiny" />
              <span>
                {title.title}{' '}
                <small>{(title.type === 'comic' && placeInSeries(title)) || typeNames[title.type].one}</small>
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </div>
  )
}
