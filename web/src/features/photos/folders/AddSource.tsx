import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../../../api/client'
import type { Schemas } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import { useSession } from '../../../api/useSession'
import { Button } from '../../../ui/Button'
import { Dialog } from '../../../ui/Dialog'
import { ChoiceField, Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'
import { Note } from '../../../ui/Panel'
import { Switch } from '../../../ui/Switch'
import { useAnnounce } from '../../../ui/Toasts'
import { householdsQuery } from '../../profiles/queries'
import { FolderPicker } from '../../scan/FolderPicker'
import { personalKindNames } from '../../scan/words'

type Kind = keyof typeof personalKindNames

const kinds = Object.entries(personalKindNames).map(([id, name]) => ({ id: id as Kind, name }))

/** Links a folder of the server's, or makes a managed one, for oneself or for someone else. */
export function AddSource({ managed, onClose }: { managed: boolean; onClose: () => void }) {
  const announce = useAnnounce()
  const me = useSession().session?.profile.id ?? ''
  const members = useQuery(householdsQuery).data?.flatMap(({ members }) => members) ?? []
  const [owner, setOwner] = useState(me)
  const [kind, setKind] = useState<Kind>('photos')
  const [inTimeline, setInTimeline] = useState(true)
  const [recursive, setRecursive] = useState(true)

  async function send(source: Pick<Schemas['NewViewSource'], 'kind' | 'name' | 'path'>) {
    const body = { ...source, managed, recursive, profile_id: owner, in_timeline: inTimeline }
    await unwrap(api.POST('/api/v1/view/sources', { body }))
    if (owner !== me) announce(`It is now in the View of ${members.find(({ id }) => id === owner)?.name}.`)
  }
  const make = useChange(send, { inForm: true })
  const timelineSwitch = (
    <Switch isSelected={inTimeline} onChange={setInTimeline}>
      Show in Photos timeline
    </Switch>
  )
  if (managed) {
    return (
      <Dialog title="Make a managed folder" onClose={onClose}>
        <Form
          action="Make folder"
          change={make}
          onCancel={onClose}
          onSubmit={(value) => make.submit({ kind, name: value('name') }, onClose)}
        >
          <Note>
            Alcove makes an empty folder on the server for you to copy files into. Unlike a linked one, it can
            be tidied, and emptying the Trash deletes its files.
          </Note>
          <Field label="Name" name="name" isRequired maxLength={60} autoFocus />
          <ChoiceField label="What it holds" value={kind} options={kinds} onChange={setKind} />
          {timelineSwitch}
        </Form>
      </Dialog>
    )
  }
  return (
    <Dialog title="Link a folder" wide onClose={onClose}>
      <FolderPicker
        onAdded={onClose}
        cancel={
          <Button variant="ghost" onPress={onClose}>
            Cancel
          </Button>
        }
        into={{
          kind: 'photos',
          kinds: personalKindNames,
          send: ({ library_name, ...folder }) => send({ ...folder, name: library_name }),
        }}
      >
        {members.length > 1 && (
          <ChoiceField
            label="Whose it is (only they will see it)"
            value={owner}
            options={members}
            onChange={setOwner}
          />
        )}
        {timelineSwitch}
        <Switch isSelected={recursive} onChange={setRecursive}>
          Include its sub-folders
        </Switch>
      </FolderPicker>
    </Dialog>
  )
}
