import { useNavigate } from '@tanstack/react-router'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Options } from '../../ui/Options'
import { Note } from '../../ui/Panel'
import { LookFields } from './LookEditor'
import { type Household, type Look, usePeopleChange } from './queries'
import { palette } from './words'

const kinds = [
  { id: 'adult', name: 'Adult', hint: 'Starts with your own areas and content limit.' },
  { id: 'kids', name: 'Kids', hint: 'Starts with titles rated up to PG, and never administers.' },
] as const

/** Adds someone to a household or, given none, starts one with them. */
export function AddPerson({ household, onClose }: { household?: Household; onClose: () => void }) {
  const navigate = useNavigate()
  const unused = Object.keys(palette).filter(
    (color) => !household?.members.some((m) => m.avatar_color === color),
  )
  // From the middle, so that housemates do not start as neighbouring shades.
  const [look, setLook] = useState<Look>({ name: '', avatar_color: unused[unused.length >> 1] ?? '' })
  const [kind, setKind] = useState<'adult' | 'kids'>('adult')
  const add = usePeopleChange(
    (new_household: string) =>
      unwrap(
        api.POST('/api/v1/profiles', {
          body: { ...look, kids: kind === 'kids', household_id: household?.id, new_household },
        }),
      ),
    ({ id }) => void navigate({ to: '/settings/people/$profileId', params: { profileId: id } }),
  )
  return (
    <Dialog title={household ? 'Add someone' : 'Start another household'} onClose={onClose}>
      <Form
        action={household ? 'Add' : 'Start household'}
        change={add}
        onCancel={onClose}
        onSubmit={(value) => add.mutate(value('household'))}
      >
        {!household && <Note>Begin with the person who will look after it. You can invite them next.</Note>}
        <LookFields look={look} onChange={setLook} />
        {household ? (
          <Options label="Kind of profile" value={kind} options={kinds} onChange={setKind} />
        ) : (
          <Field
            label="What the household is called"
            name="household"
            isRequired
            maxLength={60}
            validate={(name) => (name.trim() ? null : 'Give the household a name.')}
          />
        )}
      </Form>
    </Dialog>
  )
}
