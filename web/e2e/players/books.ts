// Invented books whose every sentence is numbered, so that a test can tell exactly what is on screen.
import { zip } from './zip'

interface Chapter {
  title: string
  body: string
  head?: string
}

export function epub(
  title: string,
  chapters: Chapter[],
  assets: Record<string, [type: string, string]> = {},
) {
  const page = ({ title, head = '', body }: Chapter) => `<?xml version="1.0" encoding="utf-8"?>
    <html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
    <head><title>${title}</title>${head}</head><body><h1>${title}</h1>${body}</body></html>`
  const each = (line: (n: number, chapter: Chapter) => string) =>
    chapters.map((c, i) => line(i + 1, c)).join('')
  const links = each((n, { title }) => `<li><a href="c${n}.xhtml">${title}</a></li>`)
  const extras = Object.entries(assets)
  return zip({
    mimetype: 'application/epub+zip',
    'META-INF/container.xml': `<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
      <rootfiles><rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>`,
    'book.opf': `<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
      <metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
        <dc:identifier id="id">${title}</dc:identifier><dc:title>${title}</dc:title>
        <dc:creator>Invented Author</dc:creator><dc:language>en</dc:language>
      </metadata>
      <manifest>
        <item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
        ${each((n) => `<item id="c${n}" href="c${n}.xhtml" media-type="application/xhtml+xml"/>`)}
        ${extras.map(([name, [type]]) => `<item id="${name}" href="${name}" media-type="${type}"/>`).join('')}
      </manifest>
      <spine>${each((n) => `<itemref idref="c${n}"/>`)}</spine></package>`,
    'nav.xhtml': page({ title: 'Contents', body: `<nav epub:type="toc"><ol>${links}</ol></nav>` }),
    ...Object.fromEntries(chapters.map((chapter, i) => [`c${i + 1}.xhtml`, page(chapter)])),
    ...Object.fromEntries(extras.map(([name, [, content]]) => [name, content])),
  })
}

function paragraphs(chapter: number): string {
  const sentence = (n: number) => `Lamp ${chapter}.${n} was lit at dusk and burned until the boats came home.`
  const paragraph = (p: number) => Array.from({ length: 6 }, (_, s) => sentence(p * 6 + s + 1)).join(' ')
  return Array.from({ length: 40 }, (_, p) => `<p>${paragraph(p)}</p>`).join('')
}

/** Three long chapters and a note. Its text size is fixed in pixels, as in many real books. */
export function numberedBook(): Buffer {
  const head = '<link rel="stylesheet" href="style.css"/>'
  return epub(
    'Numbered Lamps',
    [
      { title: 'Dusk', head, body: `<p><a href="c4.xhtml#note">See the note</a></p>${paragraphs(1)}` },
      { title: 'Midnight', head, body: paragraphs(2) },
      { title: 'Dawn', head, body: paragraphs(3) },
      { title: 'Notes', head, body: '<p id="note">The lamps are invented.</p>' },
    ],
    { 'style.css': ['text/css', 'p { font-size: 16px; color: #111 }'] },
  )
}

/** An FB2 book in Windows-1251, with the loose entities that hand-made ones often have. */
export function looseFb2(): Buffer {
  const xml = `<?xml version="1.0" encoding="windows-1251"?>
    <FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0">
    <description><title-info><book-title>Loose Ends</book-title></title-info></description>
    <body><section><p>\xcc\xe0\xff\xea &mdash; salt & tar &unknown; &amp; rope</p></section></body></FictionBook>`
  return Buffer.from(xml, 'latin1')
}

/** A book that marks the app's page if any of its scripts runs, and refers to `elsewhere` in many ways. */
export function activeBook(elsewhere: string): Buffer {
  const mark = (how: string) => `top.document.documentElement.setAttribute('data-ran', '${how}')`
  const head = `
    <meta http-equiv="refresh" content="0;url=${elsewhere}/refresh"/>
    <link rel="preconnect" href="${elsewhere}"/>
    <link rel="stylesheet" href="${elsewhere}/style.css"/>
    <style>p { background: url(${elsewhere}/background.png) }</style>
    <script>${mark('inline')}</script>
    <script src="code.js"></script>
    <script src="${elsewhere}/code.js"></script>`
  const body = `
    <p>The text is still here.</p>
    <p><a href="javascript:${mark('link')}">A scripted link</a></p>
    <img alt="" src="${elsewhere}/pixel.png" onerror="${mark('handler')}"/>
    <svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><script>${mark('svg')}</script></svg>
    <iframe src="${elsewhere}/frame"></iframe>
    <iframe srcdoc="&lt;script&gt;${mark('frame')}&lt;/script&gt;"></iframe>`
  return epub('Active Book', [{ title: 'Active', head, body }], {
    'code.js': ['text/javascript', mark('file')],
  })
}
