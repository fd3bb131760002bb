import { useNavigate } from '@tanstack/react-router'
import { Settings2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { api, unwrap } from '../../../api/client'
import { keys } from '../../../api/keys'
import type { Schemas } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import { useSession } from '../../../api/useSession'
import { Button } from '../../../ui/Button'
import { Confirm } from '../../../ui/Confirm'
import { Dialog } from '../../../ui/Dialog'
import { Remark } from '../../../ui/Entries'
import { Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'
import { formatAgo, formatCount, joinFacts } from '../../../ui/format'
import { Switch } from '../../../ui/Switch'
import type { Source } from './queries'

export function SourceSettings({ source }: { source: Source }) {
  const navigate = useNavigate()
  const [task, setTask] = useState<'change' | 'remove'>()
  const close = () => setTask(undefined)
  const { id, name, managed, item_count } = source
  const verb = managed ? 'Remove' : 'Unlink'
  async function remove() {
    await unwrap(api.DELETE('/api/v1/view/sources/{id}', { params: { path: { id } } }))
    await navigate({ to: '/view/folders', replace: true })
  }
  return (
    <>
      <Button size="small" icon={Settings2} onPress={() => setTask('change')}>
        Folder settings
      </Button>
      {task === 'change' && (
        <Dialog title="Folder settings" onClose={close}>
          <Choices source={source} onClose={close}>
            {source.removable && (
              <Button variant="ghost" onPress={() => setTask('remove')}>
                {verb}…
              </Button>
            )}
          </Choices>
        </Dialog>
      )}
      {task === 'remove' && (
        <Confirm title={`${verb} ${name}?`} action={verb} send={remove} onClose={close}>
          <Remark>
            {managed
              ? 'A managed folder can be removed once it is empty. No file is deleted.'
              : `Every file stays on the server as it is. Alcove forgets ${formatCount(item_count, 'item')}, and any that are hidden or in the Trash, with the favourites, tags, corrected dates and places in Galleries that you gave them.`}
          </Remark>
        </Confirm>
      )}
    </>
  )
}

function Choices({
  source,
  onClose,
  children,
}: {
  source: Source
  onClose: () => void
  children: ReactNode
}) {
  const { isAdministrator } = useSession()
  const [inTimeline, setInTimeline] = useState(source.in_timeline)
  const [recursive, setRecursive] = useState(source.recursive)
  const change = useChange(
    (body: Schemas['ViewSourceChange']) =>
      unwrap(api.PATCH('/api/v1/view/sources/{id}', { params: { path: { id: source.id } }, body })),
    { touches: keys.view, inForm: true },
  )
  return (
    <Form
      action="Save"
      change={change}
      extra={children}
      onCancel={onClose}
      onSubmit={(value) =>
        change.submit({ name: value('name'), in_timeline: inTimeline, recursive }, onClose)
      }
    >
      <Field
        label="Name"
        name="name"
        defaultValue={source.name}
        isRequired
        maxLength={60}
        hint={joinFacts(
          source.managed ? 'Managed by Alcove' : 'Linked, and never changed',
          source.last_scanned_at && `read ${formatAgo(source.last_scanned_at)}`,
        )}
      />
      <Switch
        isSelected={inTimeline}
        onChange={setInTimeline}
        hint="Either way it is in Folders, Search and the map."
      >
        Show in Photos timeline
      </Switch>
      {!source.managed && (source.recursive || isAdministrator) && (
        <Switch
          isSelected={recursive}
          onChange={setRecursive}
          hint={isAdministrator ? undefined : 'Only an administrator can switch this on again.'}
        >
          Include its sub-folders
        </Switch>
      )}
    </Form>
  )
}
