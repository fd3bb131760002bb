import type { Schemas } from '../../api/types'
import { ChoiceField, Field } from '../../ui/Field'
import styles from './Documents.module.css'
import { type CustomField, type Space, useDocumentOverview } from './queries'
import { withPoint } from './words'

export type Value = Omit<Schemas['NewDocumentValue'], 'field_id'>

/** A value as the server takes it. */
export function written({ id, kind }: CustomField, { value, currency }: Value): Schemas['NewDocumentValue'] {
  return { field_id: id, value: kind === 'money' || kind === 'number' ? withPoint(value) : value, currency }
}

interface Props {
  field: CustomField
  space: Space
  label?: string
  value: Value
  onChange: (value: Value) => void
}

/** Whichever controls a custom field needs. */
export function ValueField({
  field,
  space,
  label = field.name,
  value: { value, currency },
  onChange,
}: Props) {
  const usual = useDocumentOverview(space).data?.currency
  const common = { label, value, onChange: (value: string) => onChange({ value, currency }) }
  const none = { id: '', name: '—' }
  switch (field.kind) {
    case 'bool':
      return (
        <ChoiceField {...common} options={[none, { id: 'true', name: 'Yes' }, { id: 'false', name: 'No' }]} />
      )
    case 'choice':
      return (
        <ChoiceField {...common} options={[none, ...(field.choices ?? []).map((id) => ({ id, name: id }))]} />
      )
    case 'date':
      return <Field {...common} type="date" />
    case 'text':
      return <Field {...common} maxLength={1000} autoComplete="off" />
    case 'number':
      return <Field {...common} inputMode="decimal" autoComplete="off" />
    case 'money':
      return (
        <div className={styles.money}>
          <Field {...common} inputMode="decimal" autoComplete="off" />
          <Field
            label="Currency"
            value={currency ?? ''}
            placeholder={usual}
            maxLength={3}
            autoComplete="off"
            onChange={(typed) => onChange({ value, currency: typed.toUpperCase() })}
          />
        </div>
      )
  }
}
