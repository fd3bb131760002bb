// What has been typed over a document's details. Only that is sent, so what a rule sets meanwhile is kept.
import type { Schemas } from '../../../api/types'
import type { CustomField, Doc } from '../queries'
import { type Value, written } from '../ValueField'

export type Detail =
  'title' | 'document_date' | 'correspondent' | 'document_type' | 'archive_number' | 'notes'

export interface Edits extends Partial<Record<Detail, string>> {
  /** The last is the one being typed. */
  tags?: string[]
  values?: Record<string, Value>
}

export const tagsOf = (doc: Doc, edits: Edits) => edits.tags ?? [...doc.tags.map(({ name }) => name), '']

export const valueFor = (doc: Doc, edits: Edits, id: string): Value =>
  edits.values?.[id] ?? doc.fields.find(({ field_id }) => field_id === id) ?? { value: '' }

export function changeOf(doc: Doc, edits: Edits, fields: CustomField[]): Schemas['DocumentChange'] {
  const { tags, values, ...details } = edits
  const had = doc.tags.map(({ name }) => name)
  const wanted = tags?.map((name) => name.trim()).filter(Boolean) ?? had
  return {
    item_ids: [doc.id],
    ...details,
    add_tags: wanted.filter((name) => !had.includes(name)),
    remove_tags: had.filter((name) => !wanted.includes(name)),
    fields: fields.flatMap((field) =>
      values?.[field.id] ? written(field, valueFor(doc, edits, field.id)) : [],
    ),
  }
}

/** What is suggested for the details that are empty, and for tags that it lacks. */
export function offered(doc: Doc, edits: Edits, suggested?: Schemas['DocumentSuggestions']) {
  const ifEmpty = (key: 'document_date' | 'correspondent' | 'document_type') =>
    (edits[key] ?? doc[key]) ? undefined : suggested?.[key]
  const amount = suggested?.amount
  return {
    document_date: ifEmpty('document_date'),
    correspondent: ifEmpty('correspondent'),
    document_type: ifEmpty('document_type'),
    tags: suggested?.tags.filter((name) => !tagsOf(doc, edits).includes(name)) ?? [],
    amount: amount && !valueFor(doc, edits, amount.field_id).value ? amount : undefined,
  }
}

export type Offer = Partial<ReturnType<typeof offered>>

export function taking(doc: Doc, edits: Edits, { tags = [], amount, ...details }: Offer): Edits {
  const next: Edits = {
    ...edits,
    ...Object.fromEntries(Object.entries(details).filter(([, value]) => value)),
  }
  if (tags.length > 0) next.tags = tagsOf(doc, edits).toSpliced(-1, 0, ...tags)
  if (amount) next.values = { ...edits.values, [amount.field_id]: amount }
  return next
}
