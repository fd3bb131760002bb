import { Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'
import { Note } from '../../../ui/Panel'
import type { EditForm } from './useItemChange'

export function CaptionForm({ detail, change, onSave, onCancel }: EditForm) {
  // Among many, an empty field is no order to wipe what each of them has.
  const given = (text: string) => (detail ? text : text || undefined)
  return (
    <Form
      action="Save"
      change={change}
      onCancel={onCancel}
      onSubmit={(value) => onSave({ title: given(value('title')), description: given(value('description')) })}
    >
      <Field label="Title" name="title" defaultValue={detail?.title} maxLength={200} autoFocus />
      <Field
        label="Description"
        name="description"
        defaultValue={detail?.description}
        maxLength={4000}
        rows={4}
      />
      {!detail && <Note>What you write replaces what each has. An empty field changes nothing.</Note>}
    </Form>
  )
}
