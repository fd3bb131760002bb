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
  }

  export interface Book {
    sections: Section[]
    toc?: TocItem[]
    dir?: string
    rendition?: { layout?: string; spread?: string }
    /** Announces each resource of an EPUB before use, in a "data" event whose data may be replaced. */
    transformTarget?: EventTarget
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
  }

  export interface Renderer extends HTMLElement {
    setStyles?(styles: [beneath: string, above: string]): void
    getContents(): unknown[]
  }

  export class View extends HTMLElement {
    renderer: Renderer
    isFixedLayout: boolean
    lastLocation?: Location | null
    open(book: Book): Promise<void>
    close(): void
    /** A section's index, a CFI, a link or a share of the book. Resolves to nothing when it fails. */
    goTo(target: number | string | { fraction: number }): Promise<{ index: number } | undefined>
    next(): Promise<void>
    prev(): Promise<void>
    getProgressOf(section: number): { tocItem?: TocItem | null }
    getSectionFractions(): number[]
  }

  export function makeBook(file: File): Promise<Book>
}
