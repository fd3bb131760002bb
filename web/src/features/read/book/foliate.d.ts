// foliate-js has no types. These are the parts of it that the adapter uses.
declare module 'foliate-js/view.js' {
  export interface TocItem {
    id: number
    label?: string
    href?: string
    subitems?: TocItem[] | null
  }

  export interface Section {
    /** Gives the address of a blob that holds the section. */
    load?(): Promise<string | null> | string
    unload?(): void
    linear?: string
    mediaOverlay?: unknown
  }

  export interface Book {
    sections: Section[]
    toc?: TocItem[]
    dir?: string
    rendition?: { layout?: string; spread?: string }
    /** Announces each resource of an EPUB before use, in a "data" event whose data may be replaced. */
    transformTarget?: EventTarget
    getMediaOverlay?(): MediaOverlay
    destroy?(): void
  }

  export interface Location {
    cfi: string
    /** How much of the book lies before the end of the visible page. */
    fraction?: number
    section?: { current: number }
    /** In minutes. */
    time?: { section: number }
    tocItem?: TocItem | null
    range?: Range | null
  }

  export interface Renderer extends HTMLElement {
    setStyles?(styles: [beneath: string, above: string]): void
    getContents(): { doc: Document; index?: number; overlayer?: { hitTest(at: MouseEvent): [string?] } }[]
  }

  export interface SearchStep {
    label?: string
    subitems?: { cfi: string; excerpt: { pre: string; match: string; post: string } }[]
  }

  /** Announces each passage in a "highlight" event. */
  export interface MediaOverlay extends EventTarget {
    start(section: number, isFirst: (clip: { text: string }) => boolean): Promise<void>
    pause(): void
    resume(): void
    stop(): void
  }

  export class View extends HTMLElement {
    renderer: Renderer
    isFixedLayout: boolean
    lastLocation?: Location | null
    resolveNavigation(
      target: string,
    ): { index: number; anchor?(doc: Document): Range | Element | null } | undefined
    open(book: Book): Promise<void>
    close(): void
    /** A section's index, a CFI, a link or a share of the book. Resolves to nothing when it fails. */
    goTo(target: number | string | { fraction: number }): Promise<{ index: number } | undefined>
    next(): Promise<void>
    prev(): Promise<void>
    getProgressOf(section: number): { tocItem?: TocItem | null }
    getSectionFractions(): number[]
    getCFI(section: number, range: Range): string
    addAnnotation(annotation: { value: string }): Promise<unknown>
    deleteAnnotation(annotation: { value: string }): Promise<unknown>
    deselect(): void
    search(options: { query: string }): AsyncGenerator<SearchStep | 'done'>
    clearSearch(): void
  }

  export function makeBook(file: File): Promise<Book>
}

declare module 'foliate-js/epubcfi.js' {
  export function collapse(cfi: string, toEnd?: boolean): string
  export function compare(a: string, b: string): number
}

declare module 'foliate-js/overlayer.js' {
  export const Overlayer: { highlight: unknown }
}
