// A book is a stranger's web page shown at Alcove's own address. The server's content security policy
// already stops its scripts; this holds even behind a proxy that drops that header, and closes what a
// policy leaves open: Alcove's own routes, refreshes and connection hints.

const xhtml = 'http://www.w3.org/1999/xhtml'
const policy = [
  "default-src 'none'",
  'img-src blob: data:',
  'media-src blob: data:',
  'font-src blob: data:',
  "style-src blob: data: 'unsafe-inline'",
  "form-action 'none'",
].join('; ')

const activeElements = new Set(['script', 'iframe', 'frame', 'object', 'embed', 'base'])

function isActive(element: Element): boolean {
  const name = element.localName.toLowerCase()
  if (name === 'meta') return element.hasAttribute('http-equiv')
  if (name === 'link') return !/^\s*stylesheet\s*$/i.test(element.getAttribute('rel') ?? '')
  return activeElements.has(name)
}

/** Elements are emptied, never removed: a CFI counts them. */
function disarm(page: Document) {
  for (const element of page.querySelectorAll('*')) {
    const active = isActive(element)
    for (const attribute of [...element.attributes]) {
      if (active || /^(on|ping$)/i.test(attribute.localName)) element.removeAttributeNode(attribute)
    }
    if (element.localName === 'script') element.replaceChildren()
  }
}

function createPage(content: (page: Document) => Node): Document {
  const page = document.implementation.createHTMLDocument()
  page.body.style.margin = '0'
  page.body.append(content(page))
  return page
}

/** A picture that stands in a book's reading order by itself is given a page to stand on. */
async function parse(url: string): Promise<Document> {
  const blob = await (await fetch(url)).blob()
  if (blob.type.startsWith('image/') && blob.type !== 'image/svg+xml') {
    return createPage((page) => Object.assign(page.createElement('img'), { src: url, alt: '' }))
  }
  const text = await blob.text()
  const parser = new DOMParser()
  const strict = blob.type.includes('xml') ? parser.parseFromString(text, 'application/xhtml+xml') : undefined
  if (!strict || strict.querySelector('parsererror')) return parser.parseFromString(text, 'text/html')
  if (strict.head && strict.body) return strict
  if (strict.documentElement.localName !== 'svg') return parser.parseFromString(text, 'text/html')

  const page = createPage(() => strict.documentElement)
  const [, , width, height] =
    page
      .querySelector('svg')
      ?.getAttribute('viewBox')
      ?.split(/[\s,]+/) ?? []
  const viewport = { name: 'viewport', content: `width=${width},height=${height}` }
  if (height) page.head.append(Object.assign(page.createElement('meta'), viewport))
  return page
}

function publish(page: Document): string {
  disarm(page)
  // Calibre stretches a cover over the whole page, whatever the page's shape.
  for (const cover of page.querySelectorAll('svg[preserveAspectRatio=none]:has(> image:only-child)')) {
    cover.removeAttribute('preserveAspectRatio')
  }
  const meta = page.createElementNS(xhtml, 'meta')
  meta.setAttribute('http-equiv', 'Content-Security-Policy')
  meta.setAttribute('content', policy)
  page.head.prepend(meta)
  const isHtml = page.contentType === 'text/html'
  const text = isHtml
    ? `<!doctype html>${page.documentElement.outerHTML}`
    : new XMLSerializer().serializeToString(page.documentElement)
  return URL.createObjectURL(new Blob([text], { type: `${page.contentType};charset=utf-8` }))
}

/**
 * The address of a copy of a section that can neither run code nor make a request.
 * A section that cannot be read becomes a page that says so, and the rest of the book stays open.
 */
export async function confine(load: () => Promise<string | null> | string | undefined): Promise<string> {
  try {
    const url = await load()
    if (url) return publish(await parse(url))
  } catch (error) {
    console.warn('A section of the book could not be read.', error)
  }
  return publish(createPage((page) => page.createTextNode('This part of the book is missing or damaged.')))
}
