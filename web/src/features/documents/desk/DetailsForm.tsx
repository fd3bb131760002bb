import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { Check, Plus, Sparkles } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { api, unwrap } from '../../../api/client'
import { useChange } from '../../../api/useChange'
import { Button } from '../../../ui/Button'
import { Field, FormError } from '../../../ui/Field'
import { ListField } from '../../../ui/ListField'
import { Fold } from '../../../ui/Panel'
import { useShortcuts } from '../../../ui/useShortcuts'
import {
  byId,
  type CustomField,
  changeDocuments,
  type Doc,
  fieldsQuery,
  inSpace,
  keyOf,
  spaceOf,
  touches,
  useNames,
} from '../queries'
import { ValueField } from '../ValueField'
import { formatDay, formatValue } from '../words'
import styles from './Desk.module.css'
import { changeOf, type Detail, type Edits, type Offer, offered, tagsOf, taking, valueFor } from './edits'

interface Props {
  doc: Doc
  edits: Edits
  onChange: (edits: Edits) => void
  onSaved: () => void
  /** Stands above the fields. */
  children: ReactNode
  /** Stands under the buttons. */
  keys?: ReactNode
}

const fieldsUnfolded = 4

export function DetailsForm({ doc, edits, onChange, onSaved, children, keys }: Props) {
  const space = spaceOf(doc)
  const client = useQueryClient()
  const form = useRef<HTMLFormElement>(null)
  const fields = useQuery(fieldsQuery(space)).data
  const suggested = useQuery({
    queryKey: keyOf('suggestions', doc.id),
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/view/documents/{id}/suggestions', { ...byId(doc.id), signal })),
    staleTime: 0,
  }).data
  const names = {
    correspondents: useNames(space, 'correspondents'),
    types: useNames(space, 'document-types'),
    tags: useNames(space, 'tags'),
  }
  const waits = doc.filing_state === 'inbox'
  const isEdited = Object.keys(edits).length > 0
  const save = useMutation({
    mutationFn: () => changeDocuments({ ...changeOf(doc, edits, fields ?? []), filing_state: 'filed' }),
    // The next document does not wait for every list to be fetched again.
    async onSuccess() {
      await client.invalidateQueries({ queryKey: keyOf('one', doc.id) })
      onSaved()
      void client.invalidateQueries({ queryKey: touches })
    },
  })
  const keepAmounts = useChange(
    () =>
      unwrap(
        api.POST('/api/v1/view/document-fields', {
          ...inSpace(space),
          body: { name: 'Amount', kind: 'money' },
        }),
      ),
    { touches },
  )
  const offer = offered(doc, edits, suggested)
  const hasOffer = Object.values(offer).flat().some(Boolean)
  const rest = () => form.current?.focus({ preventScroll: true })
  const take = (some: Offer) => {
    onChange(taking(doc, edits, some))
    rest() // the button that was pressed is about to go
  }
  const submit = () => form.current?.requestSubmit()
  // A key that is held down must not file one document after another.
  useShortcuts({ s: () => take(offer), Enter: ({ repeat }) => repeat || submit() })
  useEffect(() => form.current?.focus({ preventScroll: true }), [])

  const detail = (key: Detail) => ({
    value: edits[key] ?? doc[key],
    autoComplete: 'off',
    onChange: (value: string) => onChange({ ...edits, [key]: value }),
  })
  const suggestion = (label: string | undefined, some: Offer) =>
    label && (
      <button
        key={label}
        type="button"
        className={styles.suggestion}
        aria-label={`Use ${label}`}
        onClick={() => take(some)}
      >
        <Sparkles size={13} /> {label}
      </button>
    )
  const { document_date, correspondent, document_type, amount } = offer
  const custom = (field: CustomField) => (
    <div key={field.id} className={styles.suggested}>
      <ValueField
        field={field}
        space={space}
        value={valueFor(doc, edits, field.id)}
        onChange={(value) => onChange({ ...edits, values: { ...edits.values, [field.id]: value } })}
      />
      {amount?.field_id === field.id &&
        suggestion(formatValue(field.kind, amount.value, amount.currency), { amount })}
    </div>
  )
  const isAmount = ({ name }: CustomField) => name.toLowerCase() === 'amount'
  const folded = (fields ?? [])
    .filter((field) => !isAmount(field) && !doc.fields.some(({ field_id }) => field_id === field.id))
    .slice(fieldsUnfolded)

  return (
    <form
      ref={form}
      aria-label="Details"
      tabIndex={-1}
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault()
        if (!save.isPending && (waits || isEdited)) save.mutate()
      }}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) submit()
        else if (event.key === 'Escape' && event.target !== form.current) rest()
        else return
        event.preventDefault()
      }}
    >
      <div className={styles.fields}>
        {children}
        <Field label="Title" maxLength={200} {...detail('title')} />
        <div className={styles.suggested}>
          <Field
            label="Date"
            type="date"
            hint={
              suggested?.date_from_file &&
              !detail('document_date').value &&
              `Its file is dated ${formatDay(suggested.date_from_file)}.`
            }
            {...detail('document_date')}
          />
          {suggestion(document_date && formatDay(document_date), { document_date })}
        </div>
        <div className={styles.suggested}>
          <Field
            label="Correspondent"
            maxLength={100}
            suggestions={names.correspondents}
            {...detail('correspondent')}
          />
          {suggestion(correspondent, { correspondent })}
        </div>
        <div className={styles.suggested}>
          <Field label="Type" maxLength={100} suggestions={names.types} {...detail('document_type')} />
          {suggestion(document_type, { document_type })}
        </div>
        <div className={styles.suggested}>
          <ListField
            label="Tags"
            value={tagsOf(doc, edits)}
            suggestions={names.tags}
            onChange={(tags) => onChange({ ...edits, tags })}
          />
          {offer.tags.map((name) => suggestion(name, { tags: [name] }))}
        </div>
        {fields?.filter((field) => !folded.includes(field)).map(custom)}
        {fields && !fields.some(isAmount) && (
          <div>
            <Button
              size="small"
              icon={Plus}
              isPending={keepAmounts.isPending}
              onPress={() => keepAmounts.submit(undefined, rest)}
            >
              Keep track of amounts
            </Button>
          </div>
        )}
        {folded.length > 0 && <Fold title="More fields">{folded.map(custom)}</Fold>}
        <Field
          label="Archive number"
          maxLength={50}
          suggestions={suggested && [suggested.next_archive_number]}
          placeholder={suggested && `Next is ${suggested.next_archive_number}`}
          {...detail('archive_number')}
        />
        <Field label="Notes" rows={2} maxLength={10000} {...detail('notes')} />
      </div>
      {(waits || isEdited || hasOffer) && (
        <div className={styles.foot}>
          <FormError error={save.error} />
          <div className={styles.buttons}>
            {hasOffer && (
              <Button icon={Sparkles} onPress={() => take(offer)}>
                Use suggestions
              </Button>
            )}
            {(waits || isEdited) && (
              <Button type="submit" variant="primary" icon={Check} isPending={save.isPending}>
                {waits ? 'File' : 'Save'}
              </Button>
            )}
          </div>
          {keys}
        </div>
      )}
    </form>
  )
}
