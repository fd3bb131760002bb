import { useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { BookMarked, Ellipsis, ListPlus, Pencil, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import type { Schemas, UniverseDetail } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import { useSession } from '../../../api/useSession'
import { TitleListDialog } from '../../../catalog/TitleList'
import { IconButton } from '../../../ui/Button'
import { Confirm } from '../../../ui/Confirm'
import { Dialog } from '../../../ui/Dialog'
import { Remark } from '../../../ui/Entries'
import { Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'
import { Menu, MenuItem } from '../../../ui/Menu'
import { LoreSources } from '../../pluginlore/LoreSources'
import { changeTitles, titlesQuery } from '../queries'

export function UniverseMenu({ universe }: { universe: UniverseDetail }) {
  const { id, title } = universe
  const navigate = useNavigate()
  const { isAdministrator } = useSession()
  const titles = useQuery(titlesQuery(id))
  const [task, setTask] = useState<'describe' | 'titles' | 'lore' | 'delete'>()
  const close = () => setTask(undefined)
  async function remove() {
    await unwrap(api.DELETE('/api/v1/universes/{id}', { params: { path: { id } } }))
    await navigate({ to: '/collections', replace: true })
  }
  return (
    <>
      <Menu
        placement="bottom start"
        trigger={<IconButton icon={Ellipsis} variant="secondary" size="large" label="More" />}
      >
        <MenuItem icon={Pencil} onAction={() => setTask('describe')}>
          Rename and describe…
        </MenuItem>
        <MenuItem icon={ListPlus} onAction={() => setTask('titles')}>
          Add or take out titles…
        </MenuItem>
        {isAdministrator && (
          <MenuItem icon={BookMarked} onAction={() => setTask('lore')}>
            Lore from elsewhere…
          </MenuItem>
        )}
        {universe.source === 'person' && (
          <MenuItem icon={Trash2} onAction={() => setTask('delete')}>
            Delete…
          </MenuItem>
        )}
      </Menu>
      {task === 'describe' && <Describe universe={universe} onClose={close} />}
      {task === 'lore' && <LoreSources universeId={id} onClose={close} />}
      {task === 'titles' && (
        <TitleListDialog
          title={`Titles in ${title}`}
          remark="A title that you add leaves any other Universe. One that you take out stays in the library."
          held={titles}
          save={(change) => changeTitles(id, change)}
          onClose={close}
        />
      )}
      {task === 'delete' && (
        <Confirm title={`Delete ${title}?`} action="Delete Universe" send={remove} onClose={close}>
          <Remark>The Universe goes for good, for everyone. Its titles stay in the library.</Remark>
        </Confirm>
      )}
    </>
  )
}

function Describe({
  universe: { id, words, source_words, source },
  onClose,
}: {
  universe: UniverseDetail
  onClose: () => void
}) {
  const change = useChange(
    (body: Schemas['UniverseWords']) =>
      unwrap(api.PUT('/api/v1/universes/{id}', { params: { path: { id } }, body })),
    { inForm: true },
  )
  const beneath = source === 'person' ? undefined : source_words
  const hint = beneath && `Leave it empty to use ${source === 'lore' ? 'the lore file’s' : 'Wikidata’s'}.`
  return (
    <Dialog title="Rename and describe" onClose={onClose}>
      <Form
        action="Save"
        change={change}
        onCancel={onClose}
        onSubmit={(value) =>
          change.mutate({ title: value('title'), description: value('description') }, { onSuccess: onClose })
        }
      >
        <Field
          label="Name"
          name="title"
          isRequired={!hint}
          hint={hint}
          maxLength={200}
          defaultValue={words.title}
          placeholder={beneath?.title}
          autoFocus
        />
        <Field
          label="Description"
          name="description"
          hint={hint}
          rows={4}
          maxLength={5000}
          defaultValue={words.description}
          placeholder={beneath?.description}
        />
      </Form>
    </Dialog>
  )
}
