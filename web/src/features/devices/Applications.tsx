import { useQuery } from '@tanstack/react-query'
import { Blocks, Ellipsis, Pencil, Plus, Power, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatCount, joinFacts } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { useApproval } from '../approvals/useApproval'
import { type Application, applicationsQuery, appsKey, type Permission } from './queries'
import { PermissionTags, Row, Rows } from './Rows'
import { Ticks } from './Ticks'
import { allPermissions, permissionWords } from './words'

function change(id: string, body: Schemas['ApplicationChange']) {
  return unwrap(api.PATCH('/api/v1/applications/{id}', { params: { path: { id } }, body }))
}

export function Applications() {
  const [adding, setAdding] = useState(false)
  return (
    <Section
      title="Applications"
      aside={
        <Button size="small" icon={Plus} onPress={() => setAdding(true)}>
          Add an application
        </Button>
      }
    >
      <Note>The apps that people may pair, and the most that each may do.</Note>
      <Rows
        query={useQuery(applicationsQuery)}
        empty={<Note>There are none, so nothing can be paired.</Note>}
      >
        {(application) => <ApplicationRow key={application.id} application={application} />}
      </Rows>
      {adding && <ApplicationDialog onClose={() => setAdding(false)} />}
    </Section>
  )
}

function ApplicationRow({ application }: { application: Application }) {
  const { id, name, enabled } = application
  const [dialog, setDialog] = useState<'edit' | 'delete'>()
  const close = () => setDialog(undefined)
  const { approving, question } = useApproval()
  const toggle = useChange(() => approving((approval) => change(id, { enabled: !enabled, approval })), {
    touches: appsKey,
  })
  const devices = formatCount(application.device_count, 'device')
  const keys = formatCount(application.key_count, 'key')
  return (
    <Row
      picture={<Blocks size={20} />}
      title={name}
      facts={joinFacts(
        `Client id: ${application.client_id}`,
        application.device_count > 0 && devices,
        application.key_count > 0 && keys,
      )}
      actions={
        <Menu trigger={<IconButton icon={Ellipsis} size="small" label={`Actions for ${name}`} />}>
          <MenuItem icon={Pencil} onAction={() => setDialog('edit')}>
            Edit…
          </MenuItem>
          <MenuItem icon={Power} onAction={() => toggle.mutate()}>
            {enabled ? 'Switch off' : 'Switch on'}
          </MenuItem>
          <MenuItem icon={Trash2} onAction={() => setDialog('delete')}>
            Delete…
          </MenuItem>
        </Menu>
      }
    >
      {!enabled && <Note warning>Switched off. Its devices and keys are shut out until it is on again.</Note>}
      <PermissionTags permissions={application.permissions} />
      {question}
      {dialog === 'edit' && <ApplicationDialog application={application} onClose={close} />}
      {dialog === 'delete' && (
        <Confirm
          title={`Delete ${name}?`}
          action="Delete"
          send={() => unwrap(api.DELETE('/api/v1/applications/{id}', { params: { path: { id } } }))}
          onClose={close}
        >
          <p>
            It has {devices} and {keys}, which stop working for good. Nobody’s places or lists are lost.
          </p>
        </Confirm>
      )}
    </Row>
  )
}

function ApplicationDialog({ application, onClose }: { application?: Application; onClose: () => void }) {
  const [permissions, setPermissions] = useState<Permission[]>(application?.permissions ?? ['browse', 'play'])
  const { approving, question } = useApproval()
  const save = useChange(
    async ({ name, client_id }: Pick<Application, 'name' | 'client_id'>) => {
      if (application) await approving((approval) => change(application.id, { name, permissions, approval }))
      else await unwrap(api.POST('/api/v1/applications', { body: { name, client_id, permissions } }))
    },
    { touches: appsKey, inForm: true },
  )
  return (
    <Dialog title={application ? `Edit ${application.name}` : 'Add an application'} onClose={onClose}>
      <Form
        action={application ? 'Save' : 'Add'}
        change={save}
        onCancel={onClose}
        onSubmit={(value) => save.submit({ name: value('name'), client_id: value('client') }, onClose)}
      >
        <Field
          label="Name"
          name="name"
          defaultValue={application?.name}
          maxLength={60}
          isRequired
          autoFocus
        />
        {!application && (
          <Field
            label="Client id"
            name="client"
            hint="What the app calls itself when it pairs. Its maker says which."
            spellCheck="false"
            isRequired
          />
        )}
        <Ticks
          label="The most that it may do"
          options={allPermissions}
          words={permissionWords}
          ticked={permissions}
          onChange={setPermissions}
        />
      </Form>
      {question}
    </Dialog>
  )
}
