import { useQuery } from '@tanstack/react-query'
import { Link, useParams } from '@tanstack/react-router'
import { useEffect, useMemo, useRef } from 'react'
import { hasStatus } from '../../api/errors'
import type { UniverseDetail } from '../../api/types'
import { useSession } from '../../api/useSession'
import { OutsideLink, SmallPrint } from '../../catalog/Attribution'
import { Page } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Tabs, tabClass } from '../../ui/Tabs'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { PageFallback } from '../browse/PageFallback'
import { LoreCredit } from '../pluginlore/LoreCredit'
import { EntityDialog } from './EntityDialog'
import { RefreshNotice } from './editing/RefreshNotice'
import { FamilyTree } from './family/FamilyTree'
import { GraphPart } from './graph/GraphPart'
import { Overview } from './Overview'
import { PathPart } from './PathPart'
import { graphQuery, titlesQuery, universeQuery } from './queries'
import { SpoilerSwitch } from './SpoilerSwitch'
import { Timeline } from './Timeline'
import styles from './Universe.module.css'
import { UniverseBanner } from './UniverseBanner'
import { WhosWho } from './WhosWho'
import { sourceNames } from './words'
import { placeLink, universeRoute, usePlace, worldOf } from './world'

const parts = [
  { id: undefined, name: 'Titles' },
  { id: 'who', name: 'Who’s who' },
  { id: 'timeline', name: 'Timeline' },
  { id: 'graph', name: 'Graph' },
  { id: 'family', name: 'Family tree' },
  { id: 'path', name: 'Path' },
] as const

export function UniversePage() {
  const { universeId } = useParams({ from: universeRoute })
  const query = useQuery(universeQuery(universeId))
  const universe = hasStatus(query.error, 404) ? undefined : query.data
  useDocumentTitle(universe?.title)
  return universe ? <Explorer universe={universe} /> : <PageFallback query={query} />
}

function Explorer({ universe }: { universe: UniverseDetail }) {
  const { id } = universe
  const { mayCurate } = useSession()
  const [{ part, entity }] = usePlace(id)
  const titles = useQuery(titlesQuery(id))
  const graph = useQuery(graphQuery(id))
  const world = useMemo(
    () => titles.data && graph.data && worldOf(id, titles.data, graph.data),
    [id, titles.data, graph.data],
  )
  const bar = useScrollOnChange(part)
  const error = titles.error ?? graph.error
  const retry = () => Promise.all([titles.refetch(), graph.refetch()])
  // The other parts show the entity in their own way.
  const showsCard = !part || part === 'who' || part === 'timeline'

  return (
    <>
      <UniverseBanner universe={universe} works={titles.data ?? []} />
      <Page>
        {mayCurate && universe.page_url && <RefreshNotice universeId={id} />}
        <div ref={bar} className={styles.bar}>
          <Tabs label="Parts of this Universe">
            {parts.map((one) => (
              <Link
                key={one.name}
                {...placeLink(id, { part: one.id })}
                activeOptions={{ explicitUndefined: true }}
                className={tabClass}
              >
                {one.name}
              </Link>
            ))}
          </Tabs>
          {graph.data && <SpoilerSwitch graph={graph.data} />}
        </div>
        <div className={styles.part}>
          {!world && (error ? <ErrorState error={error} onRetry={retry} /> : <Loading />)}
          {world && !part && <Overview world={world} adaptations={universe.adaptations} />}
          {world && part === 'who' && <WhosWho world={world} />}
          {world && part === 'timeline' && <Timeline world={world} />}
          {world && part === 'graph' && <GraphPart world={world} />}
          {world && part === 'family' && <FamilyTree world={world} />}
          {world && part === 'path' && <PathPart world={world} />}
        </div>
        <div>
          <SmallPrint>
            <OutsideLink url={universe.page_url}>{sourceNames[universe.source]}</OutsideLink>
          </SmallPrint>
          {graph.data?.lore_credits?.map((credit) => (
            <LoreCredit key={credit.source_id} lead="With lore from" credit={credit} />
          ))}
        </div>
      </Page>
      {world && entity && showsCard && <EntityDialog world={world} entityId={entity} />}
    </>
  )
}

/** Brings a newly chosen part into view, since the banner above it can fill the screen. */
function useScrollOnChange(part: string | undefined) {
  const top = useRef<HTMLDivElement>(null)
  const shown = useRef(part)
  useEffect(() => {
    const calm = matchMedia('(prefers-reduced-motion: reduce)').matches
    if (shown.current !== part) top.current?.scrollIntoView({ behavior: calm ? 'instant' : 'smooth' })
    shown.current = part
  }, [part])
  return top
}
