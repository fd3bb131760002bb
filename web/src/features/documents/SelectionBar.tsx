import { useMutation, useQuery } from '@tanstack/react-query'
import { Check, Download, ListChecks, Pencil, RotateCcw, Trash2, X } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { saveAs } from '../../api/files'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField, Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatCount } from '../../ui/format'
import { ListField } from '../../ui/ListField'
import { Note } from '../../ui/Panel'
import { useAnnounce, useReportError } from '../../ui/Toasts'
import { EmptyTrash } from '../declutter/EmptyTrash'
import { SendToShared } from '../family/SendToShared'
import { useSpace } from '../photos/useSpace'
import styles from './Documents.module.css'
import { changeDocuments, type Doc, fieldsQuery, setTrashed, touches, useNames } from './queries'
import { type Value, ValueField, written } from './ValueField'

interface Props {
  docs: Doc[]
  onSelectAll?: () => void
  onDone: () => void
}

export function SelectionBar({ docs, onSelectAll, onDone }: Props) {
  const { space, changeable } = useSpace()
  const [isEditing, setEditing] = useState(false)
  const announce = useAnnounce()
  const item_ids = docs.map(({ id }) => id)
  const these = formatCount(docs.length, 'document')
  const inTrash = docs.every(({ state }) => state === 'trashed')
  const file = useChange(() => changeDocuments({ item_ids, filing_state: 'filed' }), { touches })
  const trash = useChange(() => setTrashed(item_ids, !inTrash), { touches })
  const download = useMutation({
    mutationFn: () =>
      unwrap(api.POST('/stream/view/document-export', { body: { item_ids }, parseAs: 'blob' })),
    onSuccess: (zip) => saveAs(zip, 'Documents.zip'),
    onError: useReportError(),
  })
  const finish = (news: string) => () => {
    announce(news)
    onDone()
  }
  const quiet = { size: 'small', variant: 'ghost' } as const
  return (
    <section aria-label="Selection" className={styles.bar}>
      <IconButton icon={X} label="Clear the selection" size="small" onPress={onDone} />
      <strong role="status">{docs.length.toLocaleString('en-GB')} selected</strong>
      {onSelectAll && (
        <Button {...quiet} icon={ListChecks} onPress={onSelectAll}>
          Select all shown
        </Button>
      )}
      {changeable && !inTrash && (
        <Button {...quiet} icon={Pencil} onPress={() => setEditing(true)}>
          Edit
        </Button>
      )}
      {changeable && !inTrash && docs.some(({ filing_state }) => filing_state === 'inbox') && (
        <Button
          {...quiet}
          icon={Check}
          isPending={file.isPending}
          onPress={() => file.submit(undefined, finish(`${these} filed.`))}
        >
          File
        </Button>
      )}
      <Button {...quiet} icon={Download} isPending={download.isPending} onPress={() => download.mutate()}>
        Export
      </Button>
      <SendToShared items={docs} onDone={onDone} />
      {changeable && (
        <Button
          {...quiet}
          icon={inTrash ? RotateCcw : Trash2}
          isPending={trash.isPending}
          onPress={() =>
            trash.submit(undefined, finish(`${these} ${inTrash ? 'restored' : 'moved to the Trash'}.`))
          }
        >
          {inTrash ? 'Restore' : 'Move to Trash'}
        </Button>
      )}
      <EmptyTrash space={space} items={docs} onDone={onDone} />
      {isEditing && (
        <BulkEdit docs={docs} onClose={() => setEditing(false)} onDone={finish(`${these} changed.`)} />
      )}
    </section>
  )
}

type Detail = 'correspondent' | 'document_type' | 'document_date' | 'archive_number'

const tidy = (typed: string[]) => typed.map((name) => name.trim()).filter(Boolean)

/** A detail is changed only once it has been touched, so that it can be cleared too. */
function BulkEdit({ docs, onClose, onDone }: { docs: Doc[]; onClose: () => void; onDone: () => void }) {
  const { space } = useSpace()
  const fields = useQuery(fieldsQuery(space)).data ?? []
  const names = {
    correspondent: useNames(space, 'correspondents'),
    document_type: useNames(space, 'document-types'),
    tags: useNames(space, 'tags'),
  }
  const [edits, setEdits] = useState<Partial<Record<Detail, string>>>({})
  const [added, setAdded] = useState([''])
  const [removed, setRemoved] = useState([''])
  const [values, setValues] = useState<Record<string, Value>>({})
  const [filing, setFiling] = useState<Schemas['DocumentChange']['filing_state'] | ''>('')
  const save = useChange(
    () =>
      changeDocuments({
        item_ids: docs.map(({ id }) => id),
        ...edits,
        add_tags: tidy(added),
        remove_tags: tidy(removed),
        fields: fields.flatMap((field) => {
          const value = values[field.id]
          return value ? written(field, value) : []
        }),
        filing_state: filing || undefined,
      }),
    { touches, inForm: true },
  )
  const detail = (key: Detail) => {
    const [shared, ...others] = new Set(docs.map((doc) => doc[key]))
    return {
      value: edits[key] ?? (others.length > 0 ? '' : (shared ?? '')),
      placeholder: others.length > 0 && edits[key] === undefined ? 'Various' : undefined,
      hint: edits[key] === '' && 'It will be cleared.',
      autoComplete: 'off',
      onChange: (value: string) => setEdits({ ...edits, [key]: value }),
    }
  }
  return (
    <Dialog title={`Edit ${formatCount(docs.length, 'document')}`} wide onClose={onClose}>
      <Form action="Save" change={save} onCancel={onClose} onSubmit={() => save.submit(undefined, onDone)}>
        <Note>What you leave alone stays as it is.</Note>
        <div className={styles.pairs}>
          <Field label="Correspondent" suggestions={names.correspondent} {...detail('correspondent')} />
          <Field label="Type" suggestions={names.document_type} {...detail('document_type')} />
          <Field label="Date" type="date" {...detail('document_date')} />
          <Field label="Archive number" {...detail('archive_number')} />
          <ListField label="Add tags" value={added} suggestions={names.tags} onChange={setAdded} />
          <ListField
            label="Remove tags"
            placeholder="Remove"
            value={removed}
            suggestions={[...new Set(docs.flatMap(({ tags }) => tags.map(({ name }) => name)))]}
            onChange={setRemoved}
          />
          {fields.map((field) => (
            <ValueField
              key={field.id}
              field={field}
              space={space}
              label={values[field.id]?.value === '' ? `${field.name} (will be cleared)` : undefined}
              value={values[field.id] ?? { value: '' }}
              onChange={(value) => setValues({ ...values, [field.id]: value })}
            />
          ))}
          <ChoiceField
            label="Filing"
            value={filing ?? ''}
            onChange={setFiling}
            options={[
              { id: '', name: 'Leave as it is' },
              { id: 'filed', name: 'Filed' },
              { id: 'inbox', name: 'Back to the Inbox' },
            ]}
          />
        </div>
      </Form>
    </Dialog>
  )
}
