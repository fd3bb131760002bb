import type { Schemas } from '../../../api/types'
import type { CustomField } from '../queries'
import { formatDay, formatValue } from '../words'

export type Draft = Schemas['FilingRuleDraft']
export type Condition = Schemas['FilingCondition']
export type Action = Schemas['FilingAction']

export const conditionNames: Record<Condition['kind'], string> = {
  text_contains: 'Its text has',
  filename_contains: 'Its file name has',
  folder_contains: 'Its folder’s name has',
  source: 'It comes from',
  file_kind: 'It is',
}

export const fileKinds: Record<string, string> = {
  pdf: 'a PDF',
  image: 'a picture',
  office: 'an office file',
  text: 'plain text',
}

export function describeCondition({ kind, value }: Condition, sources: Schemas['ViewSource'][]): string {
  const source = sources.find(({ id }) => id === value)?.name ?? 'a folder that is gone'
  const what = { source, file_kind: fileKinds[value] }[kind as string] ?? `“${value}”`
  return `${conditionNames[kind].toLowerCase()} ${what}`
}

export function describeAction(
  { kind, value = '', field_id, currency }: Action,
  fields: CustomField[],
): string {
  const field = fields.find(({ id }) => id === field_id)
  switch (kind) {
    case 'add_tag':
      return `Tag ${value}`
    case 'set_correspondent':
      return `From ${value}`
    case 'set_document_type':
      return `Type ${value}`
    case 'set_date_from_text':
      return value ? `Date ${formatDay(value)}` : 'Date from its text'
    case 'set_field':
      return field ? `${field.name} ${formatValue(field.kind, value, currency)}` : value
  }
}
