import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { ChevronRight, HousePlus, KeyRound, Lock, UserPlus } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useSession } from '../../api/useSession'
import { Button, buttonClass } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatList, joinFacts } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Actions, Note, Statement } from '../../ui/Panel'
import { ProfileAvatar } from '../../ui/ProfileAvatar'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { AddPerson } from './AddPerson'
import styles from './People.module.css'
import { byId, type Household, householdsQuery, type Member, usePeopleChange } from './queries'
import { describeMember, describeSignIn, maxMembers } from './words'

export function PeoplePage() {
  useDocumentTitle('People')
  const { isAdministrator } = useSession()
  const { data: households, error, refetch } = useQuery(householdsQuery)
  const [isFounding, setIsFounding] = useState(false)
  if (!households) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return (
    <>
      {households.map((household) => (
        <HouseholdSection key={household.id} household={household} />
      ))}
      {isAdministrator && (
        <Statement
          icon={HousePlus}
          title="Friends or family who live elsewhere?"
          actions={
            <Button size="small" onPress={() => setIsFounding(true)}>
              Start another household
            </Button>
          }
        >
          <Note>They get profiles of their own, and neither see nor switch to yours.</Note>
        </Statement>
      )}
      {isFounding && <AddPerson onClose={() => setIsFounding(false)} />}
    </>
  )
}

function HouseholdSection({ household }: { household: Household }) {
  const [task, setTask] = useState<'add' | 'rename'>()
  const close = () => setTask(undefined)
  const { members } = household
  const isFull = members.length >= maxMembers
  return (
    <Section
      title={household.name}
      aside={
        <Actions>
          <Button size="small" variant="ghost" onPress={() => setTask('rename')}>
            Rename…
          </Button>
          {!isFull && (
            <Button size="small" variant="primary" icon={UserPlus} onPress={() => setTask('add')}>
              Add someone
            </Button>
          )}
        </Actions>
      }
    >
      <ul className={styles.members}>
        {members.map((member) => (
          <li key={member.id}>
            <Link to="/settings/people/$profileId" params={{ profileId: member.id }}>
              <ProfileAvatar profile={member} size="medium" />
              <span className={styles.lines}>
                <strong>{member.name}</strong> <small>{describeMember(member)}</small>{' '}
                {member.account && (
                  <small>
                    {joinFacts(
                      member.account.email,
                      member.account.state !== 'active' && describeSignIn(member.account),
                    )}
                  </small>
                )}
              </span>
              {member.has_pin && <Lock size={16} role="img" aria-label="Has a PIN" />}
              <ChevronRight size={18} />
            </Link>
          </li>
        ))}
      </ul>
      {isFull && <Note>This household is full: it holds {maxMembers} people at most.</Note>}
      <Unguarded members={members} />
      {task === 'add' && <AddPerson household={household} onClose={close} />}
      {task === 'rename' && <Rename household={household} onClose={close} />}
    </Section>
  )
}

/** Says what it means for children to live with an administrator who has no PIN. */
function Unguarded({ members }: { members: Member[] }) {
  const unguarded = members.filter(
    ({ rights, has_pin }) => (rights.server_admin || rights.household_admin) && !has_pin,
  )
  const ownId = useSession().session?.profile.id
  if (unguarded.length === 0 || !members.some(({ rights }) => rights.kids)) return null
  const isPasswordless = unguarded.some(({ account }) => account?.state === 'this_computer_only')
  return (
    <Statement
      icon={KeyRound}
      level={3}
      title={`${formatList(unguarded.map(({ name }) => name))} ${unguarded.length > 1 ? 'have' : 'has'} no PIN`}
      actions={
        unguarded.some(({ id }) => id === ownId) && (
          <Link to="/you/profile" className={buttonClass({ size: 'small' })}>
            Set my PIN
          </Link>
        )
      }
    >
      <Note>
        Straight after an administrator signs in, a child at that screen can pick their profile and open
        Settings. And once the screen is in a Kids profile, getting back takes{' '}
        {isPasswordless ? 'a link that the server prints' : 'the administrator’s password'}, or is not
        possible at all if the child signed in. With a PIN, it always takes the PIN.
      </Note>
    </Statement>
  )
}

function Rename({ household, onClose }: { household: Household; onClose: () => void }) {
  const rename = usePeopleChange(
    (name: string) => unwrap(api.PATCH('/api/v1/households/{id}', { ...byId(household.id), body: { name } })),
    onClose,
  )
  return (
    <Dialog title="Rename household" onClose={onClose}>
      <Form
        action="Rename"
        change={rename}
        onCancel={onClose}
        onSubmit={(value) => rename.mutate(value('name'))}
      >
        <Field label="Name" name="name" defaultValue={household.name} isRequired autoFocus maxLength={60} />
      </Form>
    </Dialog>
  )
}
