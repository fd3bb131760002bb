import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { formatAgo, joinFacts, languageName } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { type EditableField, sameValues } from './drafts'
import styles from './Editor.module.css'
import { directions } from './FieldInput'

interface Props {
  field: EditableField
  onUse: (values: string[]) => void
  onClose: () => void
}

function describeValue(name: string, value: string): string {
  if (name === 'language') return languageName(value)
  return (name === 'reading_direction' && directions.find(({ id }) => id === value)?.name) || value
}

/** What each source says of a field. */
export function Sources({ field, onUse, onClose }: Props) {
  return (
    <Dialog title={`${field.label}: where this came from`} wide onClose={onClose}>
      <Note>
        {field.locked
          ? 'It is locked, so no scan or lookup changes it. Unlock it, and the surest of the others shows again.'
          : 'Alcove shows the surest. Use another, and it is locked when you save.'}
      </Note>
      <ul aria-label="Sources" className={styles.options}>
        {field.claims.map(({ source, source_name, values, language, heard_at }) => (
          <li key={source}>
            <div>
              <Note>{joinFacts(source_name, language && languageName(language), formatAgo(heard_at))}</Note>
              <p dir="auto">
                {values.map((value) => describeValue(field.name, value)).join(', ') || <em>Left blank</em>}
              </p>
            </div>
            {source === field.source ? (
              <span className={styles.inUse}>In use</span>
            ) : sameValues(values, field.values) ? (
              <Note>Says the same</Note>
            ) : (
              <Button size="small" aria-label={`Use this: ${source_name}`} onPress={() => onUse(values)}>
                Use this
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Dialog>
  )
}
