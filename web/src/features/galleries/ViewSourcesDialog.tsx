import { useQuery } from '@tanstack/react-query'
import { X } from 'lucide-react'
import { useState } from 'react'
import type { Collection, Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import type { GroupDraft } from '../../rules/draft'
import { describeRule } from '../../rules/words'
import { IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Remark } from '../../ui/Entries'
import { ChoiceField, Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import styles from './Galleries.module.css'
import { fieldsQuery, galleriesQuery } from './queries'
import { finishedRule, RuleEditor } from './RuleEditor'

interface Props {
  collection: Collection
  change: (body: Schemas['CollectionChange']) => Promise<unknown>
  onClose: () => void
}

const byRule = 'rule'

/** Where a curator says which photos a Collection has. */
export function ViewSourcesDialog({ collection: { title, view_sources: sources }, change, onClose }: Props) {
  const galleries = useQuery(galleriesQuery).data ?? []
  const fields = useQuery(fieldsQuery).data
  const options = [
    ...galleries
      .filter(({ id }) => !sources.some((source) => source.gallery_id === id))
      .map(({ id, name }) => ({ id, name: `Gallery: ${name}` })),
    { id: byRule, name: 'A rule' },
  ]
  const [chosen, setChosen] = useState<string>()
  const from = chosen ?? options[0]?.id ?? byRule
  const [groups, setGroups] = useState<GroupDraft[]>([])
  const removal = useChange((id: string) => change({ remove_view_sources: [id] }))
  const addition = useChange(
    async (name: string) =>
      change({
        add_view_sources: [from === byRule ? { name, rule: finishedRule(groups) } : { gallery_id: from }],
      }),
    { inForm: true },
  )
  return (
    <Dialog title={`Photos in ${title}`} wide onClose={onClose}>
      <Form
        action="Add"
        change={addition}
        onCancel={onClose}
        onSubmit={(value) => addition.submit(value('name'), onClose)}
      >
        <Remark>
          This shares nothing. A Gallery shows only to those who have it, and a rule picks from each person’s
          own photos and the Shared Library.
        </Remark>
        {sources.length > 0 && (
          <ul className={styles.rows}>
            {sources.map(({ id, name, rule }) => (
              <li key={id}>
                <span>
                  {name} <small>{rule ? fields && describeRule(rule, fields) : 'Gallery'}</small>
                </span>
                <IconButton icon={X} label={`Take out ${name}`} onPress={() => removal.mutate(id)} />
              </li>
            ))}
          </ul>
        )}
        <ChoiceField label="Add photos from" value={from} options={options} onChange={setChosen} />
        {from === byRule && (
          <>
            <Field label="Name" name="name" isRequired maxLength={200} />
            <RuleEditor groups={groups} onChange={setGroups} withShared />
          </>
        )}
      </Form>
    </Dialog>
  )
}
