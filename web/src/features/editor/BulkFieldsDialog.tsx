import { useQueries } from '@tanstack/react-query'
import { useState } from 'react'
import type { Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField, FormError } from '../../ui/Field'
import { Beside, Form } from '../../ui/Form'
import { formatCount } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { useAnnounce } from '../../ui/Toasts'
import { type EditableField, valuesOf } from './drafts'
import { FieldInput } from './FieldInput'
import { bulkEdit, fieldsQuery } from './queries'

const operations = [
  { id: 'add', name: 'Add to it', forLists: true },
  { id: 'remove', name: 'Remove from it', forLists: true },
  { id: 'set', name: 'Set it', forLists: false },
  { id: 'unlock', name: 'Unlock it', forLists: false },
] as const

type Operation = (typeof operations)[number]['id']

interface Props {
  works: Work[]
  onClose: () => void
}

export function BulkFieldsDialog({ works, onClose }: Props) {
  const oneOfEachType = [...new Map(works.map((work) => [work.type, work])).values()]
  const results = useQueries({ queries: oneOfEachType.map(({ id }) => fieldsQuery(id)) })
  const error = results.find((result) => result.error)?.error
  // Only what every title has, and no catalogue number, which is one title's alone.
  const shared = results[0]?.data?.items.filter(
    ({ name, kind }) =>
      kind !== 'identifier' && results.every(({ data }) => data?.items.some((other) => other.name === name)),
  )
  const first = shared?.find(({ name }) => name === 'genre')
  return (
    <Dialog title={`Edit ${formatCount(works.length, 'title')}`} onClose={onClose}>
      {shared && first ? (
        <BulkForm works={works} fields={shared} first={first} onClose={onClose} />
      ) : error ? (
        <FormError error={error} />
      ) : (
        <Loading />
      )}
    </Dialog>
  )
}

function BulkForm({
  works,
  fields,
  first,
  onClose,
}: Props & { fields: EditableField[]; first: EditableField }) {
  const [field, setField] = useState(first)
  const [wanted, setWanted] = useState<Operation>('add')
  const [draft, setDraft] = useState([''])
  const offered = operations.filter(({ forLists }) => !forLists || field.kind === 'list')
  const operation = offered.some(({ id }) => id === wanted) ? wanted : 'set'
  const values = valuesOf(draft)
  const announce = useAnnounce()
  const change = useChange(
    async () => {
      if (values.length === 0 && (operation === 'add' || operation === 'remove')) {
        throw new Error(`Type what to ${operation}.`)
      }
      await bulkEdit(
        works,
        operation === 'unlock' ? { unlock: [field.name] } : { [operation]: { [field.name]: values } },
      )
      announce(`Changed ${formatCount(works.length, 'title')}.`)
    },
    { inForm: true },
  )
  const effects = {
    add: 'Each title keeps what it has and gains these. The field is then locked.',
    remove: 'Each title loses these and keeps the rest. The field is then locked.',
    set: `${values.length > 0 ? 'This replaces what each title has.' : 'Left empty, it is made blank for every one.'} The field is then locked.`,
    unlock: 'Edits to this field are dropped, and it shows what the files and providers say.',
  }
  return (
    <Form
      action="Apply"
      change={change}
      onCancel={onClose}
      onSubmit={() => change.submit(undefined, onClose)}
    >
      <Beside>
        <ChoiceField
          label="Field"
          value={field.name}
          options={fields.map(({ name, label }) => ({ id: name, name: label }))}
          onChange={(chosen) => {
            setField(fields.find(({ name }) => name === chosen) ?? first)
            setDraft([''])
          }}
        />
        <ChoiceField label="Change" value={operation} options={offered} onChange={setWanted} />
      </Beside>
      {operation !== 'unlock' && <FieldInput field={field} draft={draft} onChange={setDraft} />}
      <Note>{effects[operation]}</Note>
    </Form>
  )
}
