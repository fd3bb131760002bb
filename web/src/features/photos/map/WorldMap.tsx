import 'leaflet/dist/leaflet.css'
import L from 'leaflet'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import { createPortal } from 'react-dom'
import { spread } from './geometry'
import styles from './Map.module.css'
import type { Country } from './world'

/** There are no streets to see, but this parts photos that were taken a few hundred metres apart. */
const maxZoom = 15
/** A country is named while its largest part is at least this many pixels wide. */
const namedWidth = 90
const markerRoom = 66

export interface Sight {
  latitude: number
  longitude: number
  zoom: number
  /** West, south, east and north. */
  bounds: number[]
}

interface Props {
  countries: Country[]
  /** Where it starts: a latitude, a longitude and a zoom, or else all of `around`. */
  centre?: number[]
  around: [number, number][]
  onMove: (sight: Sight) => void
  children: (map: L.Map) => ReactNode
}

function drawCountries(map: L.Map, countries: Country[]) {
  const names = countries.map(({ name, land }) => {
    L.polygon(land, { className: styles.land, interactive: false }).addTo(map)
    const largest = land[0]?.[0] ?? []
    const html = Object.assign(document.createElement('span'), { textContent: name, ariaHidden: 'true' })
    const icon = L.divIcon({ html, className: styles.country, iconSize: [0, 0] })
    const label = L.marker(L.PolyUtil.polygonCenter(largest, L.CRS.EPSG3857), {
      icon,
      interactive: false,
      keyboard: false,
      zIndexOffset: -10_000,
    })
    const bounds = L.latLngBounds(largest)
    return { label, degrees: bounds.getEast() - bounds.getWest() }
  })
  const label = () => {
    const pixelsPerDegree = (256 * 2 ** map.getZoom()) / 360
    for (const { label, degrees } of names)
      degrees * pixelsPerDegree > namedWidth ? label.addTo(map) : label.remove()
  }
  map.on('zoomend', label)
  label()
}

/** Land and borders, drawn in the page with no tiles. */
export function WorldMap({ countries, centre, around, onMove, children }: Props) {
  const element = useRef<HTMLElement>(null)
  const [map, setMap] = useState<L.Map>()
  const start = useEffectEvent((map: L.Map) => {
    const [latitude = 0, longitude = 0, zoom] = centre ?? []
    if (centre) map.setView([latitude, longitude], zoom)
    else map.fitBounds(around, { padding: [60, 60], maxZoom: 6 })
    drawCountries(map, countries)
  })
  const report = useEffectEvent((map: L.Map) => {
    const { lat, lng } = map.getCenter()
    const bounds = map.getBounds().toBBoxString().split(',').map(Number)
    onMove({ latitude: lat, longitude: lng, zoom: map.getZoom(), bounds })
  })
  useEffect(() => {
    if (!element.current) return
    const map = L.map(element.current, {
      minZoom: 1,
      maxZoom,
      maxBounds: [
        [-85, -200],
        [85, 200],
      ],
      attributionControl: false,
      renderer: L.svg({ padding: 0.5 }),
    })
    start(map)
    report(map)
    map.on('moveend', () => report(map))
    setMap(map)
    return () => void map.off().remove()
  }, [])
  return (
    <div className={styles.frame}>
      <section ref={element} aria-label="Map" />
      {map && children(map)}
    </div>
  )
}

/** A marker for each of some places, moved aside where it would cover another. */
export function Markers<Place extends { latitude: number; longitude: number }>(props: {
  map: L.Map
  places: Place[]
  children: (place: Place) => ReactNode
}) {
  const { map, places, children } = props
  const points = spread(
    places.map(({ latitude, longitude }) => map.project([latitude, longitude])),
    markerRoom,
  )
  return places.map((place, i) => {
    const { lat, lng } = map.unproject([points[i]?.x ?? 0, points[i]?.y ?? 0])
    return (
      <Marker key={`${place.latitude},${place.longitude}`} map={map} latitude={lat} longitude={lng}>
        {children(place)}
      </Marker>
    )
  })
}

function Marker(props: { map: L.Map; latitude: number; longitude: number; children: ReactNode }) {
  const { map, latitude, longitude, children } = props
  const [html] = useState(() => document.createElement('div'))
  useEffect(() => {
    const icon = L.divIcon({ html, className: styles.marker, iconSize: [0, 0] })
    const marker = L.marker([latitude, longitude], { icon, keyboard: false, riseOnHover: true }).addTo(map)
    return () => void marker.remove()
  }, [map, html, latitude, longitude])
  return createPortal(children, html)
}
