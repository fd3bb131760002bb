import { useQuery } from '@tanstack/react-query'
import { TextCursorInput } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import { useChange } from '../../../api/useChange'
import { Button } from '../../../ui/Button'
import { Confirm } from '../../../ui/Confirm'
import { Dialog } from '../../../ui/Dialog'
import { ChoiceField, Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'
import { formatCount, joinFacts } from '../../../ui/format'
import { ListField } from '../../../ui/ListField'
import { byId, type CustomField, fieldsQuery, inSpace, type Space, touches } from '../queries'
import { kindNames, optionsOf } from '../words'
import { Listing } from './Listing'
import styles from './Organise.module.css'

export function Fields({ space }: { space: Space }) {
  const [open, setOpen] = useState<{ field?: CustomField; deleting?: boolean }>()
  const close = () => setOpen(undefined)
  const chosen = open?.field
  return (
    <>
      <Listing
        query={useQuery(fieldsQuery(space, true))}
        icon={TextCursorInput}
        word="field"
        about="Anything else that you want to keep with a document. A money field called Amount is filled in for you to accept."
        tiled
        onNew={() => setOpen({})}
      >
        {(field) => (
          <li key={field.id}>
            <button type="button" className={styles.tile} onClick={() => setOpen({ field })}>
              <span dir="auto">
                {field.name}{' '}
                <small>
                  {joinFacts(kindNames[field.kind], formatCount(field.documents ?? 0, 'document'))}
                </small>
              </span>
            </button>
          </li>
        )}
      </Listing>
      {open && !open.deleting && (
        <FieldDialog
          space={space}
          field={chosen}
          onDelete={() => setOpen({ field: chosen, deleting: true })}
          onClose={close}
        />
      )}
      {chosen && open.deleting && (
        <Confirm
          title={`Delete ${chosen.name}?`}
          action="Delete"
          touches={touches}
          send={() => unwrap(api.DELETE('/api/v1/view/document-fields/{id}', byId(chosen.id)))}
          onClose={close}
        >
          <p>
            Its values on {formatCount(chosen.documents ?? 0, 'document')} are lost for good, and no rule will
            set it. The documents themselves stay.
          </p>
        </Confirm>
      )}
    </>
  )
}

interface Props {
  space: Space
  field?: CustomField
  onDelete: () => void
  onClose: () => void
}

function FieldDialog({ space, field, onDelete, onClose }: Props) {
  const [kind, setKind] = useState(field?.kind ?? 'text')
  const [typed, setTyped] = useState([...(field?.choices ?? []), ''])
  const save = useChange(
    async (name: string) => {
      const choices = kind === 'choice' ? typed.filter((choice) => choice.trim()) : undefined
      if (field)
        await unwrap(
          api.PATCH('/api/v1/view/document-fields/{id}', { ...byId(field.id), body: { name, choices } }),
        )
      else
        await unwrap(
          api.POST('/api/v1/view/document-fields', { ...inSpace(space), body: { name, kind, choices } }),
        )
    },
    { touches, inForm: true },
  )
  return (
    <Dialog title={field ? 'Edit field' : 'New field'} onClose={onClose}>
      <Form
        action="Save"
        change={save}
        onCancel={onClose}
        onSubmit={(value) => save.submit(value('name'), onClose)}
        extra={
          field && (
            <Button variant="ghost" onPress={onDelete}>
              Delete…
            </Button>
          )
        }
      >
        <Field label="Name" name="name" defaultValue={field?.name} maxLength={100} isRequired autoFocus />
        {!field && (
          <ChoiceField label="Kind" value={kind} options={optionsOf(kindNames)} onChange={setKind} />
        )}
        {kind === 'choice' && <ListField label="Choices" value={typed} onChange={setTyped} />}
      </Form>
    </Dialog>
  )
}
