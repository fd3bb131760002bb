import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import type { Schemas, Universe, Work } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import { TitleList } from '../../../catalog/TitleList'
import { Dialog } from '../../../ui/Dialog'
import { Remark } from '../../../ui/Entries'
import { Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'

interface Props {
  /** Its titles. Without them, the dialog asks. */
  workIds?: string[]
  onMade: (universe: Universe) => void
  onClose: () => void
}

export function NewUniverse({ workIds, onMade, onClose }: Props) {
  const [works, setWorks] = useState<Work[]>([])
  const change = useChange(
    async (words: Schemas['UniverseWords']) => {
      const work_ids = workIds ?? works.map(({ id }) => id)
      if (work_ids.length === 0) throw new Error('Add at least one title.')
      return unwrap(api.POST('/api/v1/universes', { body: { ...words, work_ids } }))
    },
    { inForm: true },
  )
  return (
    <Dialog title="New Universe" onClose={onClose}>
      <Form
        action="Create"
        change={change}
        onCancel={onClose}
        onSubmit={(value) =>
          change.mutate({ title: value('title'), description: value('description') }, { onSuccess: onMade })
        }
      >
        <Remark>One world, in whichever formats you own it. Its titles leave any other Universe.</Remark>
        <Field label="Name" name="title" isRequired maxLength={200} autoFocus />
        <Field label="Description" name="description" rows={2} maxLength={5000} />
        {!workIds && <TitleList works={works} onChange={setWorks} />}
      </Form>
    </Dialog>
  )
}
