import type { Schemas } from '../../api/types'
import { formatList } from '../../ui/format'

export type VaultTitle = Schemas['VaultTitle']
export type VaultField = NonNullable<Schemas['VaultSource']['field']>

export const fieldNames: Record<VaultField, string> = {
  title: 'Title',
  cover: 'Cover',
  description: 'Description',
  release_date: 'Date',
  studio: 'Studio',
  performers: 'Performers',
  tags: 'Tags',
}

export const fields = Object.keys(fieldNames) as VaultField[]

const ways = {
  fingerprint: 'by its fingerprint',
  product_code: 'by its product code',
  title: 'by its title',
  identify: 'by hand',
}

/** How a title stands with its server, and what it has taken from it. */
export function describeMatch({ match, sources, server_name }: VaultTitle): string | undefined {
  if (!match) return server_name ? `Not matched on ${server_name}.` : undefined
  const taken = fields.filter((field) => sources.some((source) => source.field === field))
  const gave =
    taken.length > 0
      ? `, which gave its ${formatList(taken.map((field) => fieldNames[field].toLowerCase()))}`
      : ''
  return `Matched ${ways[match.matched_by]} on ${match.server_name ?? 'a server since removed'}${gave}.`
}
