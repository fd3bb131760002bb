import { useMutation, useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useSearch } from '@tanstack/react-router'
import { Lock, LogOut, Users } from 'lucide-react'
import { useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import { handOver, useSignOut } from '../../api/handOver'
import type { Session } from '../../api/types'
import { useSession } from '../../api/useSession'
import { Button, buttonClass } from '../../ui/Button'
import { FormError } from '../../ui/Field'
import { joinFacts } from '../../ui/format'
import { Logo } from '../../ui/Logo'
import { Actions } from '../../ui/Panel'
import { ProfileAvatar } from '../../ui/ProfileAvatar'
import { Loading, Spinner } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { AskPin } from './AskPin'
import styles from './Picker.module.css'
import { type Choice, choicesQuery } from './queries'

export function PickerPage() {
  useDocumentTitle('Who’s here?')
  const { session } = useSession()
  const { data: choices, error, refetch } = useQuery(choicesQuery)
  const signOut = useSignOut()
  return (
    <div className={styles.screen}>
      <header className={styles.bar}>
        <Logo />
        <Button variant="ghost" size="small" icon={LogOut} onPress={() => signOut.mutate()}>
          Sign out
        </Button>
      </header>
      <main className={styles.stage}>
        {!choices && (error ? <ErrorState error={error} level={1} onRetry={refetch} /> : <Loading />)}
        {choices && session && <Picker choices={choices} session={session} />}
      </main>
    </div>
  )
}

function Picker({ choices, session }: { choices: Choice[]; session: Session }) {
  const { next = '/' } = useSearch({ from: '/signed-in/profiles' })
  const navigate = useNavigate()
  const [pickedId, setPickedId] = useState<string>()
  const enter = useMutation({
    mutationFn: (body: { profile_id: string; pin?: string }) =>
      handOver(() => unwrap(api.PUT('/api/v1/session/profile', { body })), next),
  })
  const isEntering = enter.isPending || enter.isSuccess
  const currentId = session.needs ? undefined : session.profile.id
  const picked = choices.find(({ id }) => id === pickedId)
  const [isAsking, setIsAsking] = useState(false)

  function pick({ id, asks }: Choice) {
    if (isEntering) return
    enter.reset()
    setPickedId(id)
    setIsAsking(asks === 'pin')
    if (id === currentId) void navigate({ href: next })
    else if (asks === 'nothing' || asks === 'confirmation') enter.mutate({ profile_id: id })
  }

  if (picked && isAsking) {
    return (
      <AskPin
        profile={picked}
        title={picked.name}
        lead="Enter the PIN to open this profile."
        attempt={{ isPending: isEntering, error: enter.error }}
        onSubmit={(pin) => enter.mutate({ profile_id: picked.id, pin })}
        onRemoved={picked.own && !picked.kids ? () => pick({ ...picked, asks: 'nothing' }) : undefined}
        onBack={() => {
          enter.reset()
          setIsAsking(false)
        }}
      />
    )
  }
  const own = choices.find((choice) => choice.own)
  const hasNoWayBack = !session.email && session.own_profile && !own?.has_pin && choices.length > 1
  return (
    <>
      <h1>Who’s here?</h1>
      <ul aria-label="Profiles" className={styles.choices}>
        {choices.map((choice) => (
          <li key={choice.id}>
            <AriaButton
              className={styles.choice}
              autoFocus={choice.id === pickedId}
              data-shut={choice.asks === 'shut' || undefined}
              onPress={() => pick(choice)}
            >
              <span className={styles.portrait}>
                <ProfileAvatar profile={choice} size="large" className={styles.avatar} />
                {isEntering && choice === picked ? (
                  <span className={styles.badge}>
                    <Spinner label="Opening" />
                  </span>
                ) : (
                  choice.asks !== 'nothing' && <Lock className={styles.badge} />
                )}
              </span>
              <span className={styles.name}>{choice.name}</span>{' '}
              <small>
                {joinFacts(choice.kids && 'Kids', choice.id === currentId ? 'In use' : gates[choice.asks])}
              </small>
            </AriaButton>
          </li>
        ))}
      </ul>
      <FormError error={enter.error} />
      {picked?.asks === 'shut' && (
        <p role="alert" className={styles.lead}>
          {picked.name} has more than this sign-in allows, and no PIN. They can sign in themselves, or be
          given a PIN that opens their profile here.
        </p>
      )}
      {hasNoWayBack && (
        <p className={styles.lead}>
          Give {own?.name} a PIN before you switch. With no PIN and no password, the only way back is a link
          that the server prints.
        </p>
      )}
      <Actions>
        {hasNoWayBack && currentId && (
          <Link to="/you/profile" className={buttonClass({ variant: 'primary' })}>
            Set a PIN
          </Link>
        )}
        {session.manages_household && (
          <Link to="/settings/people" className={buttonClass()}>
            <Users />
            Manage people
          </Link>
        )}
      </Actions>
    </>
  )
}

const gates = { nothing: '', pin: 'PIN', confirmation: 'Password', shut: 'Closed' }
