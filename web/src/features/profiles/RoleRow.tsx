import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Form } from '../../ui/Form'
import { Options } from '../../ui/Options'
import { Note } from '../../ui/Panel'
import { byId, type Member, usePeopleChange } from './queries'
import { Row } from './Rows'

const roles = [
  { id: 'none', name: 'Not an administrator', hint: 'Cannot open Settings.' },
  {
    id: 'household',
    name: 'Household administrator',
    hint: 'Adds and limits the people of their own household, and can give no more than they have.',
  },
  {
    id: 'server',
    name: 'Server administrator',
    hint: 'Sees every library, and changes anything: folders, titles and everyone in every household.',
  },
] as const

export function RoleRow({ member, isSelf }: { member: Member; isSelf: boolean }) {
  const { rights, hidden_library_ids } = member
  const saved = roles[rights.server_admin ? 2 : rights.household_admin ? 1 : 0]
  const [chosen, setChosen] = useState<(typeof roles)[number]['id']>()
  const close = () => setChosen(undefined)
  const save = usePeopleChange(
    () =>
      unwrap(
        api.PUT('/api/v1/profiles/{id}/access', {
          ...byId(member.id),
          body: {
            ...rights,
            hidden_library_ids,
            server_admin: chosen === 'server',
            household_admin: chosen !== 'none',
          },
        }),
      ),
    close,
  )
  if (rights.kids) return <Row title={saved.name} note="A Kids profile cannot be one." />
  return (
    <Row title={saved.name} note={saved.hint}>
      <Button
        size="small"
        onPress={() => {
          save.reset()
          setChosen(saved.id)
        }}
      >
        Change role…
      </Button>
      {chosen && (
        <Dialog title={`${member.name}’s role`} onClose={close}>
          <Form action="Save" change={save} onCancel={close} onSubmit={() => save.mutate()}>
            <Options label="Role" value={chosen} options={roles} onChange={setChosen} />
            {isSelf && chosen !== 'server' && (
              <Note warning>This is you. Only another server administrator could give the role back.</Note>
            )}
          </Form>
        </Dialog>
      )}
    </Row>
  )
}
