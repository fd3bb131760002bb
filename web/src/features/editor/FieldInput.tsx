import { ChoiceField, Field } from '../../ui/Field'
import { ListField } from '../../ui/ListField'
import type { EditableField } from './drafts'

export const directions = [
  { id: '', name: 'Not stated' },
  { id: 'ltr', name: 'Left to right' },
  { id: 'rtl', name: 'Right to left' },
]

const examples: Record<string, string> = {
  content_rating: 'Such as PG-13 or 12',
  rating: 'Out of 10',
  language: 'Add a code, such as fr',
}

interface Props {
  field: EditableField
  draft: string[]
  onChange: (draft: string[]) => void
}

/** The input that suits a field. */
export function FieldInput({ field: { name, label, kind }, draft, onChange }: Props) {
  if (kind === 'list') {
    return <ListField label={label} value={draft} placeholder={examples[name]} onChange={onChange} />
  }
  const single = { label, value: draft[0] ?? '', onChange: (value: string) => onChange([value]) }
  if (name === 'reading_direction') return <ChoiceField {...single} options={directions} />
  return (
    <Field
      {...single}
      placeholder={examples[name]}
      rows={kind === 'prose' ? 5 : undefined}
      inputMode={kind === 'number' ? 'decimal' : undefined}
      autoComplete="off"
    />
  )
}
