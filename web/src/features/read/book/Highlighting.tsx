import { NotebookPen } from 'lucide-react'
import { type CSSProperties, useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { Button } from '../../../ui/Button'
import { Dialog } from '../../../ui/Dialog'
import { Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'
import styles from './Highlighting.module.css'
import { type Color, colorNames, colors, type Draft, type Highlights } from './useHighlights'

function Swatches({ chosen, onChoose }: { chosen?: Color; onChoose: (color: Color) => void }) {
  return colors.map((color) => (
    <AriaButton
      key={color}
      aria-label={`Highlight in ${colorNames[color].toLowerCase()}`}
      aria-pressed={chosen && chosen === color}
      className={styles.swatch}
      style={{ '--swatch': color } as CSSProperties}
      // Taking the focus would end the selection on a phone.
      preventFocusOnPress
      onPress={() => onChoose(color)}
    />
  ))
}

/** Offered while text is selected. It keeps to the foot of the page, clear of a phone's own menu. */
export function SelectionBar({
  onHighlight,
  onNote,
}: {
  onHighlight: (color: Color) => void
  onNote: () => void
}) {
  return (
    <div role="toolbar" aria-label="Selected text" className={styles.bar}>
      <Swatches onChoose={onHighlight} />
      <Button variant="ghost" size="small" icon={NotebookPen} preventFocusOnPress onPress={onNote}>
        Note
      </Button>
    </div>
  )
}

export function HighlightDialog({
  draft,
  highlights,
  onClose,
}: {
  draft: Draft
  highlights: Highlights
  onClose: () => void
}) {
  const [color, setColor] = useState(draft.color)
  const { save, remove } = highlights
  const { id } = draft
  return (
    <Dialog title="Highlight" onClose={onClose}>
      <Form
        action="Save"
        change={{ isPending: save.isPending, error: undefined }}
        onCancel={onClose}
        onSubmit={(value) => save.mutate({ ...draft, color, note: value('note') }, { onSuccess: onClose })}
        extra={
          id && (
            <Button
              variant="ghost"
              className={styles.remove}
              onPress={() => remove.mutate(id, { onSuccess: onClose })}
            >
              {draft.note ? 'Delete, with its note' : 'Delete'}
            </Button>
          )
        }
      >
        <blockquote dir="auto" className={styles.quote} style={{ '--swatch': color } as CSSProperties}>
          {draft.text}
        </blockquote>
        <div className={styles.swatches}>
          <Swatches chosen={color} onChoose={setColor} />
        </div>
        <Field
          label="Note"
          name="note"
          rows={4}
          maxLength={20_000}
          defaultValue={draft.note}
          autoFocus={!id}
        />
      </Form>
    </Dialog>
  )
}
