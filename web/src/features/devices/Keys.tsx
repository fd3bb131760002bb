import { useQuery } from '@tanstack/react-query'
import { KeyRound, Plus } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Copyable } from '../../ui/Copy'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField, Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Note } from '../../ui/Panel'
import { useApproval } from '../approvals/useApproval'
import { type Application, applicationsQuery, appsKey, type Key, keysQuery } from './queries'
import { Row, Rows } from './Rows'
import { Ticks } from './Ticks'
import { lastUse, roleWords } from './words'

export function Keys() {
  const { data: applications = [] } = useQuery(applicationsQuery)
  const [making, setMaking] = useState(false)
  const [revoking, setRevoking] = useState<Key>()
  return (
    <Section
      title="API keys"
      aside={
        <Button size="small" icon={Plus} onPress={() => setMaking(true)}>
          Make a key
        </Button>
      }
    >
      <Note>A key lets a script of your own use Alcove as you, from anywhere, until it is revoked.</Note>
      <Rows query={useQuery(keysQuery)} empty={<Note>There are no keys yet.</Note>}>
        {(key) => (
          <Row
            key={key.id}
            picture={<KeyRound size={20} />}
            title={key.label}
            facts={joinFacts(
              roleWords[key.role].name,
              `As ${key.acts_as}`,
              applications.find(({ id }) => id === key.application_id)?.name,
              lastUse(key.last_used_at, 'Never used'),
            )}
            actions={
              <Button size="small" aria-label={`Revoke ${key.label}`} onPress={() => setRevoking(key)}>
                Revoke
              </Button>
            }
          />
        )}
      </Rows>
      {making && <NewKey applications={applications} onClose={() => setMaking(false)} />}
      {revoking && (
        <Confirm
          title={`Revoke ${revoking.label}?`}
          action="Revoke"
          send={() => unwrap(api.DELETE('/api/v1/keys/{id}', { params: { path: { id: revoking.id } } }))}
          onClose={() => setRevoking(undefined)}
        >
          <p>Whatever uses this key is shut out at once. The key cannot be brought back.</p>
        </Confirm>
      )}
    </Section>
  )
}

function NewKey({ applications, onClose }: { applications: Application[]; onClose: () => void }) {
  const [[role = 'consumer'], setRole] = useState<Key['role'][]>([])
  const [application, setApplication] = useState('')
  const { approving, question } = useApproval()
  const make = useChange(
    (label: string) =>
      approving((approval) =>
        unwrap(
          api.POST('/api/v1/keys', {
            body: { label, role, application_id: application || undefined, approval },
          }),
        ),
      ),
    { touches: appsKey, inForm: true },
  )
  if (make.data) return <IssuedKey secret={make.data.key} onClose={onClose} />
  return (
    <Dialog title="Make a key" onClose={onClose}>
      <Form
        action="Make the key"
        change={make}
        onCancel={onClose}
        onSubmit={(value) => make.mutate(value('label'))}
      >
        <Field
          label="What will use it"
          name="label"
          placeholder="Backup script"
          maxLength={60}
          isRequired
          autoFocus
        />
        <Ticks
          single
          label="Role"
          options={['consumer', 'curator', 'administrator']}
          words={roleWords}
          ticked={[role]}
          onChange={setRole}
        />
        <ChoiceField
          label="Hold it to an application’s permissions"
          value={application}
          options={[{ id: '', name: 'No application' }, ...applications]}
          onChange={setApplication}
        />
      </Form>
      {question}
    </Dialog>
  )
}

function IssuedKey({ secret, onClose }: { secret: string; onClose: () => void }) {
  return (
    <Dialog title="Your new key" onClose={onClose} steady>
      <Form action="Done" onSubmit={onClose}>
        <p>Keep it somewhere safe now. Alcove cannot show it again.</p>
        <Copyable what="the key" text={secret} />
        <Note>Send it in the header “Authorization: Bearer”, followed by the key.</Note>
      </Form>
    </Dialog>
  )
}
