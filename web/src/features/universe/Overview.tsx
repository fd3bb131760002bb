import { MoveRight } from 'lucide-react'
import type { Schemas, Work } from '../../api/types'
import { tileListClass, WorkCard, WorkShelf, WorkTile } from '../../catalog/Cards'
import { formatAndYear, placeInSeries, typeNames } from '../../catalog/words'
import { shapeOf } from '../../ui/Artwork'
import { joinFacts } from '../../ui/format'
import { MoreLink } from '../../ui/MoreLink'
import { Section } from '../../ui/Page'
import { Folded } from '../browse/title/Folded'
import { EntityTiles } from './EntityTiles'
import styles from './Universe.module.css'
import { foremost, placeLink, type World } from './world'

const formats = ['book', 'audiobook', 'movie', 'show', 'comic', 'video', 'album'] as const
const fewAtMost = 4
const facesShown = 8

/** What is owned of a Universe, format by format, and which of it adapts which. */
export function Overview({ world, adaptations }: { world: World; adaptations: Schemas['Adaptation'][] }) {
  const faces = foremost(world, 'character').slice(0, facesShown)
  return (
    <>
      <div className={styles.shelves}>
        {formats.map((type) => (
          <Format key={type} type={type} works={world.works.filter((work) => work.type === type)} />
        ))}
      </div>
      {faces.length > 0 && (
        <Section
          title="Who’s who"
          aside={<MoreLink {...placeLink(world.id, { part: 'who' })}>See all</MoreLink>}
        >
          <EntityTiles universeId={world.id} entities={faces} />
        </Section>
      )}
      {adaptations.length > 0 && (
        <Section title="Adaptations">
          <Folded items={adaptations} shown={4} noun="stories">
            {(shown) =>
              shown.map(({ originals, adapted }) => (
                <div key={originals[0]?.id} className={styles.adaptation}>
                  <Tiles label="The original" works={originals} />
                  <p className={styles.becomes}>
                    <MoveRight strokeWidth={1.5} />
                    adapted as
                  </p>
                  <Tiles label="Its adaptations" works={adapted} />
                </div>
              ))
            }
          </Folded>
        </Section>
      )}
    </>
  )
}

const placeAndYear = (work: Work) => joinFacts(work.series && placeInSeries(work), work.year)

function Format({ type, works }: { type: Work['type']; works: Work[] }) {
  if (works.length === 0) return null
  return (
    <Section title={typeNames[type][works.length === 1 ? 'one' : 'many']}>
      {works.length > fewAtMost ? (
        <WorkShelf id={type} works={works} note={placeAndYear} />
      ) : (
        <ul className={styles.few}>
          {works.map((work) => (
            <li key={work.id} data-shape={shapeOf(type)}>
              <WorkCard work={work} note={placeAndYear(work)} />
            </li>
          ))}
        </ul>
      )}
    </Section>
  )
}

function Tiles({ label, works }: { label: string; works: Work[] }) {
  return (
    <ul aria-label={label} className={tileListClass}>
      {works.map((work) => (
        <li key={work.id}>
          <WorkTile work={work} note={formatAndYear(work)} />
        </li>
      ))}
    </ul>
  )
}
