import { feature } from 'topojson-client'
import atlasUrl from 'world-atlas/countries-50m.json?url'
import { fetchBytes } from '../../../playback/fetchBytes'
import { unwrapRing } from './geometry'

export interface Country {
  name: string
  /** Polygons of rings of latitude and longitude, the largest first. */
  land: [number, number][][][]
}

/** Natural Earth's countries, which come with the web app. */
export const worldQuery = {
  queryKey: ['world'],
  staleTime: Number.POSITIVE_INFINITY,
  structuralSharing: false,
  async queryFn({ signal }: { signal: AbortSignal }): Promise<Country[]> {
    const atlas = JSON.parse(await (await fetchBytes(atlasUrl, signal)).text())
    const countries = feature(atlas, 'countries') as unknown as GeoJSON.FeatureCollection<
      GeoJSON.Polygon | GeoJSON.MultiPolygon,
      { name: string }
    >
    return countries.features.map(({ geometry, properties }) => ({
      name: properties.name,
      land: (geometry.type === 'Polygon' ? [geometry.coordinates] : geometry.coordinates)
        .map((rings) =>
          rings.map((ring) => unwrapRing(ring).map(([x = 0, y = 0]): [number, number] => [y, x])),
        )
        .sort((a, b) => (b[0]?.length ?? 0) - (a[0]?.length ?? 0)),
    }))
  },
}
