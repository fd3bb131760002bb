// With BookMarks and BookVoice, the one adapter around foliate-js: nothing else in the app knows that library.
import { type Book, makeBook, type TocItem, View } from 'foliate-js/view.js'
import type { Step } from '../turning'
import { type Appearance, bookStyles, relativeTextSizes } from './appearance'
import { BookMarks, type MarkEvents } from './BookMarks'
import { BookVoice } from './BookVoice'
import { confine } from './confine'
import { mendFb2 } from './fb2'

export interface Place {
  /** The text on screen, whatever the width of the screen. */
  cfi: string
  /** How much has been read by the end of this page, from 0 to 1. */
  fraction: number
  chapter: ContentsEntry | undefined
  minutesLeftInSection: number
  /** In notes or other matter outside the reading order, which says nothing of one's place. */
  isAside: boolean
}

export interface ContentsEntry {
  id: number
  label: string
  href: string | undefined
  depth: number
}

/** A CFI or a link within the book, or a share of it. */
export type Target = string | { fraction: number }

export interface BookEvents extends MarkEvents {
  /** The page has changed, or been laid out again. */
  onPlace(place: Place): void
  /** The reader has turned a page by dragging it. */
  onDragged(place: Place): void
  onLink(target: Target): void
  /** A section has been loaded into a frame, whose events do not reach the app's own document. */
  onDocument(page: Document): void
}

/** Turns asked for faster than they can be shown wait, but a held key must not run on for long. */
const mostQueuedMoves = 3

function flatten(items: TocItem[], depth = 0): ContentsEntry[] {
  return items.flatMap(({ id, label, href, subitems }) => [
    ...(label?.trim() ? [{ id, label: label.trim(), href, depth }] : []),
    ...flatten(subitems ?? [], depth + 1),
  ])
}

/** foliate-js settles the page after every touch, which would fight the turn that a tap starts. */
function ignoreTaps(surface: EventTarget) {
  let moved = false
  const early = { capture: true, passive: true }
  for (const type of ['touchstart', 'touchmove']) {
    surface.addEventListener(
      type,
      () => {
        moved = type === 'touchmove'
      },
      early,
    )
  }
  surface.addEventListener('touchend', (event) => moved || event.stopImmediatePropagation(), early)
}

/** A book laid out in pages inside an element. */
export class BookView {
  readonly #view = new View()
  readonly marks = new BookMarks(this.#view)
  readonly voice = new BookVoice(this.#view)
  readonly #book: Book
  readonly #confined = new Map<number, string>()
  #contents: ContentsEntry[] = []
  #moves: Promise<unknown> = Promise.resolve()
  #queuedMoves = 0
  #closed = false
  /** How often another page has been asked for. Laying it out anew does not count. */
  turnCount = 0

  private constructor(book: Book) {
    this.#book = book
    // The view has one of its own, which fails in a book's first section and never lets one turn away.
    if (book.sections.some(({ mediaOverlay }) => mediaOverlay)) this.voice.overlay = book.getMediaOverlay?.()
  }

  /** Reads an EPUB, MOBI, AZW3 or FB2 file. Nothing shows until `mount` and `start`. */
  static async read(file: File): Promise<BookView> {
    const book = await makeBook(file.name.endsWith('.fb2') ? await mendFb2(file) : file)
    if (book.sections.length === 0) throw new Error('The book has no sections.')
    return new BookView(book)
  }

  get contents(): ContentsEntry[] {
    return this.#contents
  }

  get isMoving(): boolean {
    return this.#queuedMoves > 0
  }

  get rightToLeft(): boolean {
    return this.#book.dir === 'rtl'
  }

  /** Its pages are designed as a whole, like a picture book's, so its text takes no settings. */
  get isFixed(): boolean {
    return this.#book.rendition?.layout === 'pre-paginated'
  }

  get place(): Place | undefined {
    const location = this.#view.lastLocation
    if (!location) return undefined
    const { cfi, fraction, section, time, tocItem } = location
    return {
      cfi,
      fraction: Math.max(0, Math.min(1, fraction || 0)),
      chapter: this.#contents.find(({ id }) => id === tocItem?.id),
      minutesLeftInSection: time?.section || 0,
      isAside: this.#book.sections[section?.current ?? -1]?.linear === 'no',
    }
  }

  /** The first few words on screen. */
  get openingWords(): string {
    const words = this.#view.lastLocation?.range?.toString().trim().split(/\s+/, 12).join(' ').slice(0, 100)
    return words ? `${words}…` : ''
  }

  /** The title of the chapter at a share of the book. */
  chapterAt(fraction: number): string | undefined {
    const starts = this.#view.getSectionFractions().slice(0, -1)
    const section = starts.findLastIndex((start) => start <= fraction)
    return this.#view.getProgressOf(Math.max(0, section)).tocItem?.label?.trim()
  }

  async mount(host: HTMLElement, events: BookEvents) {
    const view = this.#view
    const { rendition } = this.#book
    this.#prepareSections()
    // Given half a spread at a time, foliate-js reports the place of the other half.
    if (rendition && this.isFixed && host.clientHeight > host.clientWidth) rendition.spread = 'none'
    host.append(view)
    await view.open(this.#book)
    this.#contents = flatten(this.#book.toc ?? [])

    const layout = { margin: '64px', gap: '7%', 'max-inline-size': '680px', 'max-block-size': '1100px' }
    for (const [name, value] of Object.entries(layout)) view.renderer.setAttribute(name, value)
    const slides = matchMedia('(pointer: coarse) and (prefers-reduced-motion: no-preference)').matches
    view.renderer.toggleAttribute('animated', slides)
    this.#listen(events)
    this.marks.listen(events)
  }

  /** Goes to the first of the targets that the book has, or else to its beginning. */
  start(targets: Target[]): Promise<unknown> {
    const first = this.#book.sections.findIndex(({ linear }) => linear !== 'no')
    return this.#move(async () => {
      for (const target of [...targets, Math.max(0, first)]) {
        if ((await this.#view.goTo(target)) && this.place) return
      }
      throw new Error('No page of the book could be shown.')
    })
  }

  /** Resolves to whether the page changed. */
  goTo(target: Target): Promise<boolean | undefined> {
    return this.#move(() => this.#view.goTo(target))
  }

  /** Resolves to false at an end of the book, and to nothing when the turn was dropped. */
  async turn(step: Step): Promise<boolean | undefined> {
    if (this.#queuedMoves >= mostQueuedMoves) return undefined
    return this.#move(() => (step > 0 ? this.#view.next() : this.#view.prev()))
  }

  setAppearance(appearance: Appearance) {
    if (!this.#closed) this.#view.renderer.setStyles?.(bookStyles(appearance))
  }

  /** Call it while the host is still in the page: foliate-js cannot let go of a detached frame. */
  close() {
    this.#closed = true
    if (this.#view.renderer?.getContents().length > 0) this.#view.close()
    this.#view.remove()
    this.#book.destroy?.()
    for (const url of this.#confined.values()) URL.revokeObjectURL(url)
  }

  /** foliate-js ignores a move asked for during another, so they take turns. */
  #move(go: () => Promise<unknown>): Promise<boolean | undefined> {
    this.#queuedMoves++
    this.turnCount++
    const moved = this.#moves.then(async () => {
      if (this.#closed) return undefined
      const before = this.place?.cfi
      await go()
      return this.#closed ? undefined : this.place?.cfi !== before
    })
    this.#moves = moved.catch(() => undefined).then(() => this.#queuedMoves--)
    return moved
  }

  #prepareSections() {
    for (const [index, section] of this.#book.sections.entries()) {
      const { load, unload } = section
      const release = () => URL.revokeObjectURL(this.#confined.get(index) ?? '')
      section.load = async () => {
        const url = await confine(() => load?.())
        release()
        this.#confined.set(index, url)
        return url
      }
      section.unload = () => {
        release()
        unload?.()
      }
    }
    if (this.isFixed) return
    this.#book.transformTarget?.addEventListener('data', (event) => {
      const { detail } = event as CustomEvent<{ type: string; data: string | Promise<string> }>
      if (detail.type === 'text/css') detail.data = Promise.resolve(detail.data).then(relativeTextSizes)
    })
  }

  #listen(events: BookEvents) {
    const view = this.#view
    let dragged = false
    let settledCfi: string | undefined

    view.addEventListener('load', (event) => {
      const { doc } = (event as CustomEvent<{ doc: Document }>).detail
      doc.defaultView?.frameElement?.setAttribute('title', 'Text of the book')
      ignoreTaps(doc)
      events.onDocument(doc)
    })
    ignoreTaps(view)

    view.renderer.addEventListener('relocate', (event) => {
      const { reason } = (event as CustomEvent<{ reason?: string }>).detail
      const { place } = this
      if (!place) return
      // A drag off the edge of a section settles on a blank page, and only then loads the next.
      dragged = reason === 'snap' || (dragged && reason !== 'page' && this.#queuedMoves === 0)
      events.onPlace(place)
      if (dragged && reason !== 'anchor' && place.cfi !== settledCfi) {
        this.turnCount++
        events.onDragged(place)
      }
      settledCfi = place.cfi
    })
    view.addEventListener('link', (event) => {
      event.preventDefault()
      events.onLink((event as CustomEvent<{ href: string }>).detail.href)
    })
    view.addEventListener('external-link', (event) => {
      event.preventDefault()
      const { href } = (event as CustomEvent<{ href: string }>).detail
      if (/^(https?|mailto):/i.test(href)) window.open(href, '_blank', 'noopener,noreferrer')
    })
  }
}
