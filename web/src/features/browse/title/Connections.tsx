import type { WorkDetail } from '../../../api/types'
import { WorkShelf } from '../../../catalog/Cards'
import { UniverseLink } from '../../../catalog/UniverseLink'
import { linkNames, placeInSeries, typeNames } from '../../../catalog/words'
import { joinFacts } from '../../../ui/format'
import { Section } from '../../../ui/Page'

/** The other ways to read, watch or hear this story, and the world that it is part of. */
export function Connections({ work: { links, universe } }: { work: WorkDetail }) {
  const kinds = new Map(links.map(({ work, type }) => [work.id, linkNames[type]]))
  return (
    <>
      {links.length > 0 && (
        <Section title="This story in other forms">
          <WorkShelf
            id="links"
            works={links.map(({ work }) => work)}
            note={(work) =>
              joinFacts(
                (work.type === 'comic' && placeInSeries(work)) || typeNames[work.type].one,
                kinds.get(work.id),
              )
            }
          />
        </Section>
      )}
      {universe && <UniverseLink universe={universe} />}
    </>
  )
}
