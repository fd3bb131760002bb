import type { Schemas } from '../../api/types'
import type { Doc } from './queries'

/** A day is in no time zone, so it reads the same everywhere. */
export function formatDay(day: string): string {
  return new Date(`${day}T00:00:00Z`).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' })
}

export function formatValue(
  kind: Schemas['DocumentValue']['kind'],
  value: string,
  currency?: string,
): string {
  if (kind === 'date') return formatDay(value)
  if (kind === 'bool') return value === 'true' ? 'Yes' : 'No'
  if (kind !== 'money' || !currency) return value
  return Number(value).toLocaleString('en-GB', { style: 'currency', currency })
}

/** Takes a decimal comma for a point. What could as well be a thousands' comma is left for the server to refuse. */
export function withPoint(typed: string): string {
  return typed.trim().replace(/^(-?\d+),(\d\d?)$/, '$1.$2')
}

const noText = {
  protected: 'Needs a password',
  damaged: 'Damaged',
  empty: 'No text',
  unsupported: 'Cannot be read',
  too_large: 'Too large to read',
}

/** A few words on a document whose text is not all there. */
export function textStatus(doc: Doc): string | undefined {
  if (doc.text_state === 'needs_tesseract') return 'Waiting for Tesseract'
  if (doc.text_state !== 'read') return 'Being read…'
  return doc.no_text && noText[doc.no_text]
}

export const sortNames = {
  added: 'Recently added',
  document_date: 'Document date',
  title: 'Title',
  correspondent: 'Correspondent',
}

export const kindNames = {
  text: 'Text',
  number: 'Number',
  date: 'Date',
  money: 'Money',
  bool: 'Yes or no',
  choice: 'Choice',
}

/** The options of a select, from their names by id. */
export function optionsOf<T extends string>(names: Record<T, string>): { id: T; name: string }[] {
  return (Object.keys(names) as T[]).map((id) => ({ id, name: names[id] }))
}

/** Keeps the first spelling of each name. */
export function distinct(names: string[]): string[] {
  const seen = new Set<string>()
  return names.filter((name) => seen.size < seen.add(name.toLowerCase()).size)
}
