import { UsersRound } from 'lucide-react'
import { Section } from '../../ui/Page'
import { Folded } from '../browse/title/Folded'
import { EntityTiles } from './EntityTiles'
import { AddEntity } from './editing/EntityEditor'
import { NothingYet } from './NothingYet'
import { entityNames, entityTypes } from './words'
import { foremost, type World } from './world'

export function WhosWho({ world }: { world: World }) {
  const groups = entityTypes
    .filter((type) => type !== 'event')
    .map((type) => ({ name: entityNames[type].many, entities: foremost(world, type) }))
    .filter(({ entities }) => entities.length > 0)
  return (
    <>
      {groups.length === 0 && <NothingYet world={world} icon={UsersRound} title="Nobody here yet" />}
      {groups.map(({ name, entities }) => (
        <Section key={name} title={name}>
          <Folded items={entities} shown={24} noun={name.toLowerCase()}>
            {(shown) => <EntityTiles universeId={world.id} part="who" entities={shown} />}
          </Folded>
        </Section>
      ))}
      <div>
        <AddEntity world={world} type="character">
          Add someone or something
        </AddEntity>
      </div>
    </>
  )
}
