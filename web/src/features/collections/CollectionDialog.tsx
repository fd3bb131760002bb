import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Collection, Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { TitleList } from '../../catalog/TitleList'
import { draftOf, newGroup, ruleOf } from '../../rules/draft'
import { RuleBuilder } from '../../rules/RuleBuilder'
import { Dialog } from '../../ui/Dialog'
import { Field, FormError } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Loading } from '../../ui/Spinner'
import { Switch } from '../../ui/Switch'
import { changeCollection, fieldsQuery } from './queries'
import { RulePreview } from './RulePreview'

interface Props {
  /** The one to change. Without it, a new one is made. */
  collection?: Collection
  /** The titles of a new one, if they are already chosen. */
  workIds?: string[]
  onSaved: (collection: Collection) => void
  onClose: () => void
}

export function CollectionDialog({ collection, workIds, onSaved, onClose }: Props) {
  const fields = useQuery(fieldsQuery)
  const [smart, setSmart] = useState(collection?.smart ?? false)
  const [works, setWorks] = useState<Work[]>([])
  const [groups, setGroups] = useState(() => (collection?.rule ? draftOf(collection.rule) : []))
  const firstField = fields.data?.[0]
  if (groups.length === 0 && firstField) setGroups([newGroup(firstField)])
  const rule = ruleOf(groups)
  const startsEmpty = !collection && !workIds

  const change = useChange(
    async (words: { title: string; description: string }) => {
      if (smart && !rule) throw new Error('Give each condition a value, or remove it.')
      const body = smart ? { ...words, rule } : { ...words, add: workIds ?? works.map(({ id }) => id) }
      return collection
        ? changeCollection(collection.id, body)
        : unwrap(api.POST('/api/v1/collections', { body }))
    },
    { inForm: true },
  )
  return (
    <Dialog title={collection ? `Edit ${collection.title}` : 'New Collection'} wide onClose={onClose}>
      <Form
        action={collection ? 'Save' : 'Create'}
        change={change}
        onCancel={onClose}
        onSubmit={(value) =>
          change.mutate({ title: value('title'), description: value('description') }, { onSuccess: onSaved })
        }
      >
        <Field
          label="Name"
          name="title"
          isRequired
          maxLength={200}
          defaultValue={collection?.title}
          autoFocus
        />
        <Field
          label="Description"
          name="description"
          rows={2}
          maxLength={5000}
          defaultValue={collection?.description}
        />
        {startsEmpty && (
          <Switch
            isSelected={smart}
            onChange={setSmart}
            hint="A rule picks its titles, and keeps it up to date."
          >
            Smart Collection
          </Switch>
        )}
        {startsEmpty && !smart && <TitleList works={works} onChange={setWorks} />}
        {smart && !fields.data && (fields.error ? <FormError error={fields.error} /> : <Loading />)}
        {smart && fields.data && (
          <>
            <RuleBuilder fields={fields.data} groups={groups} onChange={setGroups} />
            <RulePreview rule={rule} />
          </>
        )}
      </Form>
    </Dialog>
  )
}
