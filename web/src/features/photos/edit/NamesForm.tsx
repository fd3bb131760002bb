import { useQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import { useState } from 'react'
import { Button } from '../../../ui/Button'
import { Form } from '../../../ui/Form'
import { ListField } from '../../../ui/ListField'
import { Actions } from '../../../ui/Panel'
import { everywhere, facetsQuery } from '../search/facets'
import type { EditForm } from './useItemChange'

const offered = 8
const tidy = (names: string[]) => names.map((name) => name.trim()).filter(Boolean)

/** One item's tags or people as they are to be, or those to add to many and to take off them. */
export function NamesForm({
  of,
  first,
  detail,
  change,
  onSave,
  onCancel,
}: EditForm & { of: 'tags' | 'people' }) {
  const [had] = useState(detail?.[of] ?? [])
  const [names, setNames] = useState([...had, ''])
  const [unwanted, setUnwanted] = useState([''])
  const space = first.shared ? 'shared' : 'mine'
  const known = useQuery(facetsQuery({ space, state: everywhere, only: [of], limit: 500 })).data?.[of] ?? []
  const entered = names.slice(0, -1)
  const typed = names.at(-1)?.trim().toLowerCase() ?? ''
  const suggestions = known.filter(
    ({ name }) => !entered.includes(name) && name.toLowerCase().includes(typed),
  )

  function save() {
    const add = tidy(names).filter((name) => !had.includes(name))
    const remove = [...had.filter((name) => !tidy(names).includes(name)), ...tidy(unwanted)]
    onSave(
      of === 'tags' ? { add_tags: add, remove_tags: remove } : { add_people: add, remove_people: remove },
    )
  }
  return (
    <Form action="Save" change={change} onCancel={onCancel} onSubmit={save}>
      <ListField
        label={detail ? { tags: 'Tags', people: 'Who is in it' }[of] : 'Add to each'}
        placeholder={of === 'tags' ? 'Type a tag' : 'Type a name'}
        value={names}
        onChange={setNames}
      />
      {suggestions.length > 0 && (
        <Actions>
          {suggestions.slice(0, offered).map(({ name }) => (
            <Button key={name} size="small" icon={Plus} onPress={() => setNames([...entered, name, ''])}>
              {name}
            </Button>
          ))}
        </Actions>
      )}
      {!detail && (
        <ListField label="Take off each" placeholder="None" value={unwanted} onChange={setUnwanted} />
      )}
    </Form>
  )
}
