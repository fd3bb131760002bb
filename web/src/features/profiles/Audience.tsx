import { useQuery } from '@tanstack/react-query'
import { UserCheck, Users } from 'lucide-react'
import { useState } from 'react'
import { Button } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import type { Library, Schemas } from '../../api/types'
import { areas } from '../../catalog/areas'
import { Dialog } from '../../ui/Dialog'
import { FormError } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Options } from '../../ui/Options'
import { ProfileAvatar } from '../../ui/ProfileAvatar'
import { Spinner } from '../../ui/Spinner'
import { Switch } from '../../ui/Switch'
import styles from './People.module.css'
import { audienceQuery, byId, householdsQuery, type Member, usePeopleChange } from './queries'
import { toggled } from './toggled'

const modes = [
  {
    id: 'everyone',
    name: 'Everyone',
    hint: 'Except those from whom you hide it, under People.',
  },
  { id: 'selected', name: 'Selected people', hint: 'For anyone else, it is as if it were not there.' },
] as const

/** Says whom a library is for, and opens the dialog that changes that. */
export function AudienceButton({ library }: { library: Library }) {
  const { data: audience, error } = useQuery(audienceQuery(library.id))
  const [isOpen, setIsOpen] = useState(false)
  const close = () => setIsOpen(false)
  const Icon = audience?.selected ? UserCheck : Users
  const words = !audience ? 'Whom it is for' : audience.selected ? 'For selected people' : 'For everyone'
  return (
    <>
      <Button
        aria-label={`${words}: ${library.name}`}
        className={styles.audience}
        onPress={() => setIsOpen(true)}
      >
        <Icon size={14} />
        {words}
      </Button>
      <Dialog title={`Who is ${library.name} for?`} isOpen={isOpen} onClose={close}>
        {audience && <AudienceForm library={library} saved={audience} onClose={close} />}
        {!audience && (error ? <FormError error={error} /> : <Spinner />)}
      </Dialog>
    </>
  )
}

interface FormProps {
  library: Library
  saved: Schemas['Audience']
  onClose: () => void
}

function AudienceForm({ library, saved, onClose }: FormProps) {
  const { data: households, error } = useQuery(householdsQuery)
  const [body, setBody] = useState(saved)
  const save = usePeopleChange(
    () => unwrap(api.PUT('/api/v1/libraries/{id}/audience', { ...byId(library.id), body })),
    onClose,
  )
  function caveat({ rights, hidden_library_ids }: Member) {
    if (rights.server_admin) return 'A server administrator has every library.'
    if (!rights.areas.includes(library.area))
      return `Will not see it while they have no ${areas[library.area].name}.`
    return hidden_library_ids.includes(library.id) ? 'It is hidden from them, under People.' : undefined
  }
  return (
    <Form action="Save" change={save} onCancel={onClose} onSubmit={() => save.mutate()}>
      <Options
        label="Who it is for"
        value={body.selected ? 'selected' : 'everyone'}
        options={modes}
        onChange={(mode) => setBody({ ...body, selected: mode === 'selected' })}
      />
      <FormError error={error} />
      {body.selected &&
        households?.map(({ id, name, members }) => (
          <div key={id} className={styles.selection}>
            {households.length > 1 && <h3>{name}</h3>}
            {members.map((member) => (
              <div key={member.id}>
                <ProfileAvatar profile={member} />
                <Switch
                  isSelected={member.rights.server_admin || body.profile_ids.includes(member.id)}
                  isDisabled={member.rights.server_admin}
                  onChange={(isOn) =>
                    setBody({ ...body, profile_ids: toggled(body.profile_ids, member.id, isOn) })
                  }
                  hint={caveat(member)}
                >
                  {member.name}
                </Switch>
              </div>
            ))}
          </div>
        ))}
    </Form>
  )
}
