const declaration = /^\s*<\?xml[^>]*\?>/
const looseAmpersand = /&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-f]+);)(\w+;)?/gi

function isWellFormed(xml: string): boolean {
  return !new DOMParser().parseFromString(xml, 'application/xml').querySelector('parsererror')
}

function decode(bytes: Uint8Array): string {
  const head = new TextDecoder().decode(bytes.subarray(0, 200))
  const byMark = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0] ?? 0]
  const declared = head.match(declaration)?.[0].match(/encoding\s*=\s*["']([\w.-]+)/)?.[1]
  return new TextDecoder(byMark ?? declared).decode(bytes).replace(declaration, '')
}

/** An HTML entity such as &nbsp; as its characters, and any other as the text that it is. */
function spellOut(entity: string): string {
  const text = new DOMParser().parseFromString(`<p>${entity}`, 'text/html').body.textContent ?? ''
  return [...text].map((character) => `&#${character.codePointAt(0)};`).join('')
}

/**
 * An FB2 file as well-formed UTF-8. Many use entities that XML lacks, and foliate-js would show
 * such a book only as far as the first of them, without a word.
 */
export async function mendFb2(file: File): Promise<File> {
  const xml = decode(new Uint8Array(await file.arrayBuffer()))
  if (isWellFormed(xml)) return new File([xml], file.name)
  const mended = xml.replace(looseAmpersand, spellOut)
  if (!isWellFormed(mended)) throw new Error('The file is not well-formed XML.')
  return new File([mended], file.name)
}
