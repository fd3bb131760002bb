import { type ComponentProps, useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Profile } from '../../api/types'
import { useSession } from '../../api/useSession'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Actions } from '../../ui/Panel'
import { PinPad } from '../../ui/PinPad'
import { ProfileAvatar } from '../../ui/ProfileAvatar'
import styles from './Picker.module.css'
import { usePeopleChange } from './queries'

interface Props extends ComponentProps<typeof PinPad> {
  profile: Profile
  title: string
  lead: string
  /** Offers to remove a forgotten PIN, as only the account's own profile may. */
  onRemoved?: () => void
  onBack?: () => void
}

/** A page that asks for a profile's PIN. */
export function AskPin({ profile, title, lead, onRemoved, onBack, ...pad }: Props) {
  const [hasForgotten, setHasForgotten] = useState(false)
  return (
    <div className={styles.ask}>
      <ProfileAvatar profile={profile} size="large" className={styles.avatar} />
      <h1>{title}</h1>
      <p className={styles.lead}>{lead}</p>
      <PinPad {...pad} />
      <Actions>
        {onBack && (
          <Button variant="ghost" size="small" onPress={onBack}>
            Someone else
          </Button>
        )}
        {onRemoved && (
          <Button variant="ghost" size="small" onPress={() => setHasForgotten(true)}>
            Forgot your PIN?
          </Button>
        )}
      </Actions>
      {hasForgotten && onRemoved && (
        <ForgotPin onRemoved={onRemoved} onClose={() => setHasForgotten(false)} />
      )}
    </div>
  )
}

export function ForgotPin({ onRemoved, onClose }: { onRemoved: () => void; onClose: () => void }) {
  const email = useSession().session?.email
  const [password, setPassword] = useState('')
  const remove = usePeopleChange(
    () => unwrap(api.POST('/api/v1/account/pin-removal', { body: { password } })),
    onRemoved,
  )
  return (
    <Dialog title="Forgot your PIN?" onClose={onClose}>
      <Form action="Remove my PIN" change={remove} onCancel={onClose} onSubmit={() => remove.mutate()}>
        <p>
          Remove it, and set a new one under Profile. Whatever asked for this PIN is switched off with it.
        </p>
        {email && (
          <Field
            label="Password"
            hint={`The one for ${email}`}
            type="password"
            autoComplete="current-password"
            isRequired
            autoFocus
            value={password}
            onChange={setPassword}
          />
        )}
      </Form>
    </Dialog>
  )
}
