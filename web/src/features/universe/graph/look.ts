import type { StylesheetJson } from 'cytoscape'
import { entityTypes } from '../words'

const shapes = {
  character: 'ellipse',
  place: 'round-triangle',
  group: 'round-rectangle',
  object: 'round-diamond',
  event: 'round-hexagon',
} as const

/** The graph's style in the present theme. A canvas cannot read the tokens, so an element within `frame` does. */
export function lookIn(frame: HTMLElement): StylesheetJson {
  const colourOf = (token: string, type = '') => {
    const probe = frame.appendChild(document.createElement('span'))
    probe.dataset.entity = type
    probe.style.color = `var(${token})`
    const { color } = getComputedStyle(probe)
    probe.remove()
    return color
  }
  const [text, muted, accent, surface] = ['--text', '--text-muted', '--accent', '--surface'].map((token) =>
    colourOf(token),
  )
  // A narrow frame shows the graph from further off, so its words are set larger.
  const fontSize = frame.clientWidth < 500 ? 21 : 13
  const lettering = {
    'font-family': getComputedStyle(frame).fontFamily,
    'text-outline-color': surface,
    'text-outline-width': 2.5,
  }
  return [
    {
      selector: 'node',
      style: {
        ...lettering,
        label: 'data(name)',
        width: 'data(size)',
        height: 'data(size)',
        color: text,
        'font-size': fontSize,
        'font-weight': 500,
        'min-zoomed-font-size': 5,
        'text-valign': 'bottom',
        'text-margin-y': 5,
        'text-wrap': 'wrap',
        'text-max-width': `${fontSize * 7.5}px`,
        'overlay-opacity': 0,
      },
    },
    ...entityTypes.map((type) => ({
      selector: `node[type = "${type}"]`,
      style: { shape: shapes[type], 'background-color': colourOf('--entity', type) },
    })),
    { selector: 'node[?nameOnly]', style: { 'background-opacity': 0.3, color: muted } },
    {
      selector: 'edge',
      style: {
        width: 1.25,
        'curve-style': 'bezier',
        'line-color': muted,
        'line-opacity': 0.45,
        events: 'no',
      },
    },
    { selector: '.far', style: { opacity: 0.25 } },
    {
      selector: 'edge.near',
      style: {
        ...lettering,
        label: 'data(label)',
        width: 2,
        color: text,
        'font-size': fontSize * 0.8,
        'line-color': accent,
        'line-opacity': 1,
        'text-rotation': 'autorotate',
        'text-outline-width': 4,
      },
    },
    { selector: 'node.chosen', style: { 'border-width': 3, 'border-color': text, 'font-weight': 700 } },
  ]
}

/** Calls back when the theme changes, whether by the system or by choice. Returns the way to stop. */
export function watchTheme(onChange: () => void): () => void {
  const system = matchMedia('(prefers-color-scheme: dark)')
  const choice = new MutationObserver(onChange)
  system.addEventListener('change', onChange)
  choice.observe(document.documentElement, { attributeFilter: ['data-theme'] })
  return () => {
    system.removeEventListener('change', onChange)
    choice.disconnect()
  }
}
