import type { Schemas } from '../../api/types'

export type EditableField = Schemas['EditableField']

/** What has been typed and not yet saved, by field. It is kept apart from what the server says. */
export type Drafts = Record<string, string[]>

/** Values as an input holds them: a list ends with room for one more. */
export function draftOf({ kind }: EditableField, values: string[]): string[] {
  return kind === 'list' ? [...values, ''] : [values[0] ?? '']
}

export function valuesOf(draft: string[]): string[] {
  return [...new Set(draft.map((value) => value.trim()).filter(Boolean))]
}

export function sameValues(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((value, i) => value === b[i])
}

/** The fields whose drafts differ from what is saved. */
export function changesOf(fields: EditableField[], drafts: Drafts): Drafts {
  const changes: Drafts = {}
  for (const { name, values } of fields) {
    const draft = drafts[name]
    if (draft && !sameValues(valuesOf(draft), values)) changes[name] = valuesOf(draft)
  }
  return changes
}
