// The part of the adapter around foliate-js that follows a voice through the text.
import type { MediaOverlay, View } from 'foliate-js/view.js'

const highlightName = 'spoken'

/** The point at a share of a range's text. */
function pointWithin(range: Range, share: number): Range {
  const doc = range.startContainer.ownerDocument ?? document
  const point = range.cloneRange()
  const walker = doc.createTreeWalker(doc.body, NodeFilter.SHOW_TEXT)
  walker.currentNode = range.startContainer
  const isText = range.startContainer.nodeType === Node.TEXT_NODE
  let left = Math.floor(share * Math.max(0, range.toString().length - 1)) + (isText ? range.startOffset : 0)
  for (let node = isText ? range.startContainer : walker.nextNode(); node; node = walker.nextNode()) {
    const length = node.nodeValue?.length ?? 0
    if (left < length) {
      point.setStart(node, left)
      point.setEnd(node, left + 1)
      break
    }
    left -= length
  }
  return point
}

/** A place in the text that was tapped. */
export interface Tap {
  cfi: string
  node: Node
}

export class BookVoice {
  readonly #view: View
  /** The book's own narration, if it has media overlays. */
  overlay: MediaOverlay | undefined
  /** Set while a tap on the text is for hearing it, and not for turning the page. */
  onTap: ((tap: Tap) => void) | undefined

  constructor(view: View) {
    this.#view = view
    view.addEventListener('load', (event) => {
      const { doc, index } = (event as CustomEvent<{ doc: Document; index: number }>).detail
      const style = doc.createElement('style')
      style.textContent = `::highlight(${highlightName}) { background-color: rgb(245 176 66 / 0.38); }`
      doc.head.append(style)
      doc.addEventListener('click', (click) => this.#onClick(click, doc, index), true)
    })
  }

  /** Tints a passage, or none. It is drawn by the browser, so the text and its CFIs stay as they are. */
  mark(target: string | undefined) {
    const range = target ? this.#rangeOf(target) : undefined
    for (const { doc } of this.#view.renderer.getContents()) {
      const frame = doc.defaultView
      if (range?.startContainer.ownerDocument !== doc) frame?.CSS.highlights?.delete(highlightName)
      else frame?.CSS.highlights?.set(highlightName, new frame.Highlight(range))
    }
  }

  /** Where to go to see a share of a passage, or nothing if that is on screen. */
  wayTo(target: string, share: number): string | undefined {
    const range = this.#rangeOf(target)
    if (!range) return target
    const point = pointWithin(range, share)
    const shown = this.#view.lastLocation?.range
    const isShown = !shown || shown.isPointInRange(point.startContainer, point.startOffset)
    return isShown ? undefined : this.#view.getCFI(this.#view.resolveNavigation(target)?.index ?? 0, point)
  }

  /** Starts the book's own narration at a node, or else at the top of the page. */
  async playOverlay(from = this.#view.lastLocation?.range?.startContainer) {
    const contents = this.#view.renderer.getContents()
    const { doc, index = 0 } = contents.find(({ doc }) => doc === from?.ownerDocument) ?? contents[0] ?? {}
    const notBefore = Node.DOCUMENT_POSITION_FOLLOWING | Node.DOCUMENT_POSITION_CONTAINS
    this.overlay?.stop()
    let passedOver = false
    await this.overlay?.start(index, ({ text }) => {
      const element = doc?.getElementById(text.split('#')[1] ?? '')
      passedOver = Boolean(from && element && (from.compareDocumentPosition(element) & notBefore) === 0)
      return !passedOver
    })
    if (passedOver) await this.overlay?.start(index + 1, () => true)
  }

  /** A CFI's or a link's range, if its section is loaded. */
  #rangeOf(target: string): Range | undefined {
    const { index, anchor } = this.#view.resolveNavigation(target) ?? {}
    const doc = this.#view.renderer.getContents().find((contents) => contents.index === index)?.doc
    try {
      const found = doc && anchor?.(doc)
      if (!doc || !found) return undefined
      if ('startContainer' in found) return found
      const range = doc.createRange()
      range.selectNodeContents(found)
      return range
    } catch {
      return undefined // the section is not as the server read it
    }
  }

  #onClick(click: MouseEvent, doc: Document, index: number) {
    const element = click.target as Element
    if (
      !this.onTap ||
      click.defaultPrevented ||
      element.closest('a[href]') ||
      doc.getSelection()?.type === 'Range'
    )
      return
    const { clientX: x, clientY: y } = click
    const caret = doc.caretPositionFromPoint?.(x, y)
    const point = caret ? doc.createRange() : doc.caretRangeFromPoint(x, y)
    if (caret) point?.setStart(caret.offsetNode, caret.offset)
    if (point?.startContainer.nodeType !== Node.TEXT_NODE) return
    // A caret is found for a tap in a margin too, which should still turn the page.
    const text = doc.createRange()
    text.selectNodeContents(point.startContainer)
    const isNear = ({ left, right, top, bottom, height }: DOMRect) =>
      x >= left && x <= right && y >= top - height / 2 && y <= bottom + height / 2
    if (![...text.getClientRects()].some(isNear)) return
    click.preventDefault()
    this.onTap({ cfi: this.#view.getCFI(index, point), node: point.startContainer })
  }
}
