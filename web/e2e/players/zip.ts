import { crc32 } from 'node:zlib'

function fields(...values: [bytes: 2 | 4, value: number][]): Buffer {
  return Buffer.concat(
    values.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes)
      field.writeUIntLE(value, 0, bytes)
      return field
    }),
  )
}

/** A ZIP archive of uncompressed entries in the order given, which is all that EPUB and CBZ need. */
export function zip(entries: Record<string, string | Buffer>): Buffer {
  const body: Buffer[] = []
  const directory: Buffer[] = []
  let offset = 0
  for (const [path, content] of Object.entries(entries)) {
    const [name, data] = [Buffer.from(path), Buffer.from(content)]
    const facts = Buffer.concat([
      fields([2, 20], [2, 0], [2, 0], [2, 0], [2, 0x21]),
      fields([4, crc32(data)], [4, data.length], [4, data.length], [2, name.length], [2, 0]),
    ])
    const entry = Buffer.concat([fields([4, 0x04034b50]), facts, name, data])
    const place = fields([2, 0], [2, 0], [2, 0], [4, 0], [4, offset])
    body.push(entry)
    directory.push(Buffer.concat([fields([4, 0x02014b50], [2, 20]), facts, place, name]))
    offset += entry.length
  }
  const listing = Buffer.concat(directory)
  const count = directory.length
  const end = fields(
    [4, 0x06054b50],
    [4, 0],
    [2, count],
    [2, count],
    [4, listing.length],
    [4, offset],
    [2, 0],
  )
  return Buffer.concat([...body, listing, end])
}
