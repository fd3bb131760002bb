import { useState } from 'react'
import { useChange } from '../../api/useChange'
import { draftOf } from '../../rules/draft'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Switch } from '../../ui/Switch'
import { type Gallery, saveGallery, touches } from './queries'
import { finishedRule, RuleEditor } from './RuleEditor'

interface Props {
  /** The one to change. Without it, a new one is made. */
  gallery?: Gallery
  /** The items of a new one, if they are already chosen. */
  add?: string[]
  onSaved: (gallery: Gallery) => void
  onClose: () => void
}

export function GalleryDialog({ gallery, add, onSaved, onClose }: Props) {
  const [smart, setSmart] = useState(gallery?.smart ?? false)
  const [groups, setGroups] = useState(() => (gallery?.rule ? draftOf(gallery.rule) : []))
  const change = useChange(
    async (words: { name: string; description: string }) =>
      saveGallery(gallery?.id, { ...words, add, rule: smart ? finishedRule(groups) : undefined }),
    { touches, inForm: true },
  )
  return (
    <Dialog title={gallery ? `Edit ${gallery.name}` : 'New Gallery'} wide={smart} onClose={onClose}>
      <Form
        action={gallery ? 'Save' : 'Create'}
        change={change}
        onCancel={onClose}
        onSubmit={(value) =>
          change.submit({ name: value('name'), description: value('description') }, onSaved)
        }
      >
        <Field label="Name" name="name" isRequired maxLength={200} defaultValue={gallery?.name} autoFocus />
        <Field
          label="Description (optional)"
          name="description"
          rows={2}
          maxLength={5000}
          defaultValue={gallery?.description}
        />
        {!gallery && !add && (
          <Switch
            isSelected={smart}
            onChange={setSmart}
            hint="A rule picks from your photos, and keeps it up to date."
          >
            Smart Gallery
          </Switch>
        )}
        {smart && <RuleEditor groups={groups} onChange={setGroups} />}
      </Form>
    </Dialog>
  )
}
