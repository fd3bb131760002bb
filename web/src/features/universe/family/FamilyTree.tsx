import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Network } from 'lucide-react'
import { useEffect, useRef } from 'react'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import type { Schemas } from '../../../api/types'
import { SmallPrint } from '../../../catalog/Attribution'
import { ChoiceField } from '../../../ui/Field'
import { MoreLink } from '../../../ui/MoreLink'
import { Section } from '../../../ui/Page'
import { Loading } from '../../../ui/Spinner'
import { ErrorState } from '../../../ui/States'
import { Emblem } from '../EntityTiles'
import { NothingYet } from '../NothingYet'
import { kinOf } from '../relationships'
import pageStyles from '../Universe.module.css'
import { foremost, placeLink, usePlace, type World } from '../world'
import styles from './FamilyTree.module.css'
import { card, layOut } from './layout'

export function FamilyTree({ world }: { world: World }) {
  const [{ entity }, move] = usePlace(world.id)
  const withKin = world.entities.filter(({ id }) => kinOf(id, world.relationships).length > 0)
  const subject =
    withKin.find(({ id }) => id === entity) ??
    foremost(world, 'character').find((one) => withKin.includes(one))
  if (!subject) return <NothingYet world={world} icon={Network} title="No families yet" />
  return (
    <Section
      title={`The family of ${subject.name}`}
      aside={<MoreLink {...placeLink(world.id, { part: 'who', entity: subject.id })}>About</MoreLink>}
    >
      <div className={pageStyles.choices}>
        <ChoiceField
          label="Whose family"
          value={subject.id}
          options={withKin}
          onChange={(id) => move({ entity: id })}
        />
      </div>
      <Family world={world} entity={subject.id} />
    </Section>
  )
}

function Family({ world, entity }: { world: World; entity: string }) {
  const { id } = world
  const { data, error, refetch } = useQuery({
    queryKey: keys.universe(id, 'family', entity),
    queryFn: ({ signal }) =>
      unwrap(
        api.GET('/api/v1/universes/{id}/family', { params: { path: { id }, query: { entity } }, signal }),
      ),
    placeholderData: keepPreviousData,
    staleTime: 0,
  })
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return <Tree world={world} subjectId={entity} relatives={data.items} />
}

function Tree({
  world,
  subjectId,
  relatives,
}: {
  world: World
  subjectId: string
  relatives: Schemas['Relative'][]
}) {
  const siblings = world.relationships
    .filter(({ type }) => type === 'sibling')
    .map((r): [string, string] => [r.subject_id, r.object_id])
  const { spots, lines, width, height } = layOut(relatives, siblings)
  const frame = useRef<HTMLDivElement>(null)
  const subjectX = spots.get(subjectId)?.x ?? 0
  useEffect(() => {
    frame.current?.scrollTo({ left: subjectX - frame.current.clientWidth / 2 })
  }, [subjectX])
  const inReadingOrder = [...spots].sort(([, a], [, b]) => a.y - b.y || a.x - b.x)

  return (
    <>
      <div ref={frame} className={styles.frame}>
        <div className={styles.tree} style={{ width, height }}>
          <svg aria-hidden width={width} height={height}>
            {lines.map(({ kind, path }) => (
              <path key={path} d={path} className={styles[kind]} />
            ))}
          </svg>
          <ul aria-label="Family, oldest generation first">
            {inReadingOrder.map(([id, { x, y }]) => {
              const entity = world.find(id)
              const kin = kinOf(id, world.relationships).filter(({ otherId }) => spots.has(otherId))
              return (
                entity && (
                  <li key={id} style={{ left: x - card.width / 2, top: y, ...card }}>
                    <Link
                      {...placeLink(world.id, { part: 'family', entity: id })}
                      data-subject={id === subjectId || undefined}
                      className={styles.relative}
                    >
                      <Emblem entity={entity} />
                      <span className={styles.name}>{entity.name}</span>
                    </Link>
                    <span className="visually-hidden">
                      {kin.map(({ label, otherId }) => `${label} ${world.find(otherId)?.name}.`).join(' ')}
                    </span>
                  </li>
                )
              )
            })}
          </ul>
        </div>
      </div>
      <SmallPrint>
        Parents stand above their children, and a coloured line joins partners. Choose anyone to see their own
        family.
      </SmallPrint>
    </>
  )
}
