// The part of the adapter around foliate-js that selects, draws on and searches the text.
import { collapse, compare } from 'foliate-js/epubcfi.js'
import { Overlayer } from 'foliate-js/overlayer.js'
import type { View } from 'foliate-js/view.js'

export interface Passage {
  cfi: string
  text: string
}

export interface Found {
  cfi: string
  chapter: string
  excerpt: { pre: string; match: string; post: string }
}

export interface MarkEvents {
  /** Text has been selected, or no longer is. */
  onSelect(passage: Passage | undefined): void
  onHighlightPressed(cfi: string): void
}

/** The start of a range, which outlasts any change of layout. */
export function startOf(cfi: string): string {
  return collapse(cfi)
}

export function isWithin(cfi: string, range: string): boolean {
  try {
    return compare(cfi, collapse(range)) >= 0 && compare(cfi, collapse(range, true)) < 0
  } catch {
    return false
  }
}

/** Narrows a range to its first and last text. A CFI loses an end that lies between elements, as a triple click's does. */
function ofText(range: Range): Range {
  const doc = range.startContainer.ownerDocument ?? document
  const walker = doc.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT)
  const narrowed = range.cloneRange()
  let isFirst = true
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const from = node === range.startContainer ? range.startOffset : 0
    const to = node === range.endContainer ? range.endOffset : node.nodeValue?.length
    if (!range.intersectsNode(node) || !node.nodeValue?.slice(from, to).trim()) continue
    if (isFirst) narrowed.setStart(node, from)
    narrowed.setEnd(node, to ?? 0)
    isFirst = false
  }
  return narrowed
}

const matchColor = '#ff9d42'

export class BookMarks {
  readonly #view: View
  #colors = new Map<string, string>()
  #match: string | undefined

  constructor(view: View) {
    this.#view = view
  }

  listen(events: MarkEvents) {
    const view = this.#view
    // The layer is announced before it is in place.
    view.addEventListener('create-overlay', () => queueMicrotask(() => this.#draw()))
    view.addEventListener('draw-annotation', (event) => {
      const { draw, annotation } = (event as CustomEvent).detail
      draw(Overlayer.highlight, { color: this.#colors.get(annotation.value) ?? matchColor })
    })
    view.addEventListener('show-annotation', (event) => {
      if (!this.#selection()) events.onHighlightPressed((event as CustomEvent).detail.value)
    })
    view.addEventListener('load', (event) => {
      const { doc } = (event as CustomEvent<{ doc: Document }>).detail
      events.onSelect(undefined)
      doc.addEventListener('selectionchange', () => events.onSelect(this.#selection()))
      // A tap on a highlight opens it, and must not also turn the page.
      doc.addEventListener('click', (click) => this.#isOnHighlight(click) && click.preventDefault(), true)
    })
  }

  setHighlights(highlights: { cfi: string; color: string }[]) {
    const colors = new Map(highlights.map(({ cfi, color }) => [cfi, color]))
    for (const value of this.#colors.keys()) {
      if (!colors.has(value)) this.#view.deleteAnnotation({ value }).catch(() => undefined)
    }
    this.#colors = colors
    this.#draw()
  }

  deselect() {
    this.#view.deselect()
  }

  /** Gives the matches of each section in turn. */
  async *search(query: string): AsyncGenerator<Found[]> {
    for await (const step of this.#view.search({ query })) {
      this.#view.clearSearch() // or every match would be boxed in red
      if (typeof step === 'string') return
      yield step.subitems?.map((item) => ({ ...item, chapter: step.label?.trim() ?? '' })) ?? []
    }
  }

  /** Tints one match, or none. */
  pointOut(cfi: string | undefined) {
    const value = this.#match
    if (value && !this.#colors.has(value)) this.#view.deleteAnnotation({ value }).catch(() => undefined)
    this.#match = cfi
    if (cfi) this.#view.addAnnotation({ value: cfi }).catch(() => undefined)
  }

  #draw() {
    // A passage that a replaced file no longer has stays in the list, undrawn.
    for (const value of this.#colors.keys()) this.#view.addAnnotation({ value }).catch(() => undefined)
  }

  #isOnHighlight(click: MouseEvent): boolean {
    return this.#view.renderer
      .getContents()
      .some(({ overlayer }) => this.#colors.has(overlayer?.hitTest(click)[0] ?? ''))
  }

  #selection(): Passage | undefined {
    for (const { doc, index } of this.#view.renderer.getContents()) {
      const selection = doc.getSelection()
      const text = selection?.toString().trim()
      if (selection && text && index !== undefined)
        return { cfi: this.#view.getCFI(index, ofText(selection.getRangeAt(0))), text }
    }
    return undefined
  }
}
