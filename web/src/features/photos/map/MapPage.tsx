import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useNavigate, useSearch } from '@tanstack/react-router'
import { MapPinOff } from 'lucide-react'
import { useRef, useState } from 'react'
import type { RawSearch } from '../../../address'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import type { Schemas } from '../../../api/types'
import { Button } from '../../../ui/Button'
import { FormError } from '../../../ui/Field'
import { formatCount } from '../../../ui/format'
import { Note } from '../../../ui/Panel'
import { Loading } from '../../../ui/Spinner'
import { EmptyState, ErrorState } from '../../../ui/States'
import { ownItems, type Space } from '../feed'
import { SpaceTimeline } from '../SpaceTimeline'
import { parseMapSearch } from '../search/address'
import { everywhere } from '../search/facets'
import { Thumbnail } from '../Thumbnail'
import { useSpace } from '../useSpace'
import { wholeTiles } from './geometry'
import styles from './Map.module.css'
import { Markers, type Sight, WorldMap } from './WorldMap'
import { worldQuery } from './world'

type Cluster = Schemas['ViewCluster']

function clustersQuery(space: Space, zoom: number, bounds?: number[]) {
  const query = { space, zoom, bounds, state: everywhere }
  return {
    queryKey: [...keys.view, 'clusters', query],
    queryFn: async ({ signal }: { signal: AbortSignal }) =>
      (await unwrap(api.GET('/api/v1/view/clusters', { params: { query }, signal }))).items,
  }
}

const numbers = (list?: string) => list?.split(',').map(Number)

export function MapPage() {
  const { space } = useSpace()
  const world = useQuery(worldQuery)
  const all = useQuery(clustersQuery(space, 0))
  const failed = [world, all].find(({ error }) => error)
  if (!world.data || !all.data)
    return failed ? <ErrorState error={failed.error} onRetry={failed.refetch} /> : <Loading />
  if (all.data.length === 0) {
    return (
      <EmptyState icon={MapPinOff} title="Nothing is on the map yet">
        Photos and videos appear here if their camera recorded where it was.
      </EmptyState>
    )
  }
  const around = all.data.flatMap(
    ({ bounds: [west = 0, south = 0, east = 0, north = 0] }): [number, number][] => [
      [south, west],
      [north, east],
    ],
  )
  return <Places key={space} space={space} countries={world.data} around={around} />
}

function Places({
  space,
  ...map
}: { space: Space } & Pick<Parameters<typeof WorldMap>[0], 'countries' | 'around'>) {
  const navigate = useNavigate()
  const { centre, bounds: pressed } = parseMapSearch(useSearch({ strict: false }))
  const [sight, setSight] = useState<Sight>()
  const below = useRef<HTMLDivElement>(null)
  const zoom = Math.round(sight?.zoom ?? 0)
  const clusters = useQuery({
    ...clustersQuery(space, zoom, sight && wholeTiles(sight.bounds, zoom)),
    enabled: Boolean(sight),
    placeholderData: keepPreviousData,
  })
  const keep = (change: { centre?: string; bounds?: string }) =>
    navigate({
      to: '.',
      search: (old: RawSearch) => ({ ...old, ...change, space }),
      state: true,
      replace: true,
      resetScroll: false,
    })
  const isPressed = (cluster: Cluster) => cluster.bounds.join() === pressed
  async function press(cluster: Cluster) {
    await keep({ bounds: isPressed(cluster) ? undefined : cluster.bounds.join() })
    if (!isPressed(cluster)) below.current?.scrollIntoView({ block: 'center', behavior: 'smooth' })
  }
  return (
    <>
      <WorldMap
        {...map}
        centre={numbers(centre)}
        onMove={(now) => {
          if (sight)
            void keep({ centre: `${now.latitude.toFixed(4)},${now.longitude.toFixed(4)},${now.zoom}` })
          setSight(now)
        }}
      >
        {(map) => (
          <Markers map={map} places={clusters.data ?? []}>
            {(cluster) => (
              <button
                type="button"
                aria-label={`${cluster.place ?? 'Here'}, ${formatCount(cluster.count, 'item')}`}
                aria-pressed={isPressed(cluster)}
                onClick={() => press(cluster)}
              >
                <span className={styles.face}>
                  {cluster.cover && !cluster.cover.problem && (
                    <Thumbnail item={cluster.cover} feed={ownItems} />
                  )}
                </span>
                {cluster.count > 1 && (
                  <span className={styles.count}>{cluster.count.toLocaleString('en-GB')}</span>
                )}
                {cluster.place && <span className={styles.place}>{cluster.place}</span>}
              </button>
            )}
          </Markers>
        )}
      </WorldMap>
      <FormError error={clusters.error} />
      <div ref={below} className={styles.below}>
        <h2>{pressed ? (clusters.data?.find(isPressed)?.place ?? 'Taken here') : 'In this area'}</h2>
        {pressed && (
          <Button size="small" onPress={() => keep({ bounds: undefined })}>
            Show the whole area
          </Button>
        )}
        <Note>Borders: Natural Earth. Place names: GeoNames, CC BY 4.0.</Note>
      </div>
      <div className={styles.found}>
        {sight && (
          <SpaceTimeline filter={{ state: everywhere, bounds: numbers(pressed) ?? sight.bounds }}>
            <EmptyState icon={MapPinOff} title="Nothing was taken here">
              Zoom out, or move the map.
            </EmptyState>
          </SpaceTimeline>
        )}
      </div>
    </>
  )
}
