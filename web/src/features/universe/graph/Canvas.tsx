import cytoscape, { type Core, type ElementDefinition } from 'cytoscape'
import { Maximize, Minus, Plus } from 'lucide-react'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { Entity, Relationship } from '../../../api/types'
import { IconButton } from '../../../ui/Button'
import { formatCount } from '../../../ui/format'
import { labelFrom } from '../relationships'
import styles from './Graph.module.css'
import { lookIn, watchTheme } from './look'

const padding = 20
/** Any more, and a chain of a few would be pulled out of shape. */
const mostStretch = 1.6
const zoomStep = 1.35
/** A graph of a few is not blown up to fill its frame. */
const largestFit = 1.25

interface Props {
  entities: Entity[]
  relationships: Relationship[]
  selectedId: string | undefined
  onSelect: (id: string | undefined) => void
}

export function Canvas({ entities, relationships, selectedId, onSelect }: Props) {
  const frame = useRef<HTMLDivElement>(null)
  const [graph, setGraph] = useState<Core>()
  const select = useEffectEvent(onSelect)

  useEffect(() => {
    const container = frame.current
    if (!container) return
    const core = cytoscape({
      container,
      elements: elementsOf(entities, relationships),
      style: lookIn(container),
      layout: { name: 'concentric' },
      minZoom: 0.1,
      maxZoom: 3,
      autounselectify: true,
      boxSelectionEnabled: false,
    })
    spreadOut(core)
    core.on('tap', ({ target }) => select(target === core ? undefined : target.id()))
    // The wheel scrolls the page. With Control, as in a pinch on a trackpad, it zooms.
    const keepWheel = (event: WheelEvent) => event.ctrlKey || event.stopPropagation()
    container.parentElement?.addEventListener('wheel', keepWheel, { capture: true, passive: true })
    const stopWatching = watchTheme(() => core.style(lookIn(container)))
    core.on('resize', () => fit(core))
    setGraph(core)
    return () => {
      container.parentElement?.removeEventListener('wheel', keepWheel, { capture: true })
      stopWatching()
      core.destroy()
    }
  }, [entities, relationships])

  useEffect(() => {
    if (graph && !graph.destroyed()) highlight(graph, selectedId)
  }, [graph, selectedId])

  const zoomBy = (factor: number) =>
    graph?.zoom({
      level: graph.zoom() * factor,
      renderedPosition: { x: graph.width() / 2, y: graph.height() / 2 },
    })
  return (
    <>
      <div
        ref={frame}
        role="img"
        aria-label={`A graph of ${formatCount(entities.length, 'name')} and the relationships between them. The list that follows holds the same.`}
        className={styles.canvas}
      />
      <div className={styles.zoom}>
        <IconButton icon={Plus} size="small" label="Zoom in" onPress={() => zoomBy(zoomStep)} />
        <IconButton icon={Minus} size="small" label="Zoom out" onPress={() => zoomBy(1 / zoomStep)} />
        <IconButton
          icon={Maximize}
          size="small"
          label="Fit the whole graph"
          onPress={() => graph && fit(graph)}
        />
      </div>
    </>
  )
}

function elementsOf(entities: Entity[], relationships: Relationship[]): ElementDefinition[] {
  const ids = new Set(entities.map(({ id }) => id))
  const drawn = relationships.filter((r) => ids.has(r.subject_id) && ids.has(r.object_id))
  const sizeOf = (id: string) =>
    16 + 9 * Math.sqrt(Math.min(25, drawn.filter((r) => r.subject_id === id || r.object_id === id).length))
  return [
    ...entities.map(({ id, name, type, name_only }) => ({
      data: { id, name, type, nameOnly: name_only, size: sizeOf(id) },
    })),
    ...drawn.map((r) => ({
      data: { source: r.subject_id, target: r.object_id, relationship: r, label: '' },
    })),
  ]
}

function spreadOut(graph: Core) {
  graph
    .layout({
      name: 'cose',
      animate: false,
      nodeDimensionsIncludeLabels: true,
      idealEdgeLength: () => 60,
      nodeRepulsion: () => 60_000,
      componentSpacing: 60,
      // Each round compares every pair, so a large graph gets fewer.
      numIter: graph.nodes().length > 150 ? 150 : 1000,
    })
    .run()
  // The long side of the graph goes along the long side of its frame.
  const { w, h } = graph.nodes().boundingBox()
  if (w > h !== graph.width() > graph.height()) {
    graph.nodes().positions((node) => ({ x: node.position('y'), y: node.position('x') }))
  }
  const box = graph.nodes().boundingBox()
  const wider = graph.width() / graph.height() / (box.w / box.h)
  const stretch = (by: number) => Math.min(mostStretch, Math.max(1, by || 1))
  graph.nodes().positions((node) => ({
    x: node.position('x') * stretch(wider),
    y: node.position('y') * stretch(1 / wider),
  }))
  fit(graph)
}

function fit(graph: Core) {
  graph.fit(undefined, padding)
  graph.zoom(Math.min(graph.zoom(), largestFit))
  graph.center()
}

/** Fades all but one entity and its neighbours, and words each line as that entity's card does. */
function highlight(graph: Core, id: string | undefined) {
  graph.elements().removeClass('far near chosen')
  const chosen = graph.getElementById(id ?? '')
  if (!id || chosen.empty()) return
  graph.elements().difference(chosen.closedNeighborhood()).addClass('far')
  chosen.addClass('chosen')
  for (const edge of chosen.connectedEdges()) {
    edge.data('label', labelFrom(id, edge.data('relationship'))).addClass('near')
  }
}
