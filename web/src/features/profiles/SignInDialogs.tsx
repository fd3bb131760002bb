import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, unwrap } from '../../api/client'
import { Button } from '../../ui/Button'
import { Copyable } from '../../ui/Copy'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatDate } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { Switch } from '../../ui/Switch'
import { byId, type Member, mailWorksQuery, usePeopleChange } from './queries'

interface Props {
  member: Member
  onClose: () => void
}

const emailField = {
  label: 'Their email',
  name: 'email',
  type: 'email',
  autoComplete: 'off',
  isRequired: true,
}

export function InviteDialog({ member, onClose }: Props) {
  const mailWorks = useQuery(mailWorksQuery).data ?? false
  const [wantsMail, setWantsMail] = useState(true)
  const send = mailWorks && wantsMail
  const invite = usePeopleChange((email: string) =>
    unwrap(api.POST('/api/v1/profiles/{id}/invitation', { ...byId(member.id), body: { email, send } })),
  )
  const invitation = invite.data
  if (invitation) {
    return (
      <ShownOnce title={`${member.name}’s invitation`} until={invitation.expires_at} onClose={onClose}>
        {invitation.mail_error && <Note warning>It could not be mailed. {invitation.mail_error}</Note>}
        <p>
          {send && !invitation.mail_error
            ? `It has been mailed to ${invite.variables}. You can also pass on the link or the code.`
            : 'Pass on the link, or the code to type at sign-in. They then choose their own password.'}
        </p>
        <Copyable what="the link" text={invitation.url} />
        <Copyable what="the code" text={invitation.code} />
      </ShownOnce>
    )
  }
  return (
    <Dialog title={`Invite ${member.name}`} onClose={onClose}>
      <Form
        action="Invite"
        change={invite}
        onCancel={onClose}
        onSubmit={(value) => invite.mutate(value('email'))}
      >
        <Field
          {...emailField}
          hint="They will sign in with it."
          defaultValue={member.account?.email}
          autoFocus
        />
        {mailWorks && (
          <Switch isSelected={wantsMail} onChange={setWantsMail}>
            Mail them the invitation
          </Switch>
        )}
        {member.account && <Note>The earlier invitation stops working.</Note>}
      </Form>
    </Dialog>
  )
}

export function TemporaryPasswordDialog({ member, onClose }: Props) {
  const [password_only, setPasswordOnly] = useState(false)
  const issue = usePeopleChange((email: string) =>
    unwrap(
      api.POST('/api/v1/profiles/{id}/temporary-password', {
        ...byId(member.id),
        body: { email, password_only },
      }),
    ),
  )
  if (issue.data) {
    return (
      <ShownOnce
        title={`${member.name}’s temporary password`}
        until={issue.data.expires_at}
        onClose={onClose}
      >
        <p>They sign in as {issue.data.email} with it, and then choose their own.</p>
        <Copyable what="the password" text={issue.data.password} />
      </ShownOnce>
    )
  }
  return (
    <Dialog title="Temporary password" onClose={onClose}>
      <Form
        action="Make password"
        change={issue}
        onCancel={onClose}
        onSubmit={(value) => issue.mutate(value('email'))}
      >
        <p>
          Alcove makes a password for you to pass on, which {member.name} must change on signing in.{' '}
          {member.account &&
            'Any password or invitation that they have stops working, and they are signed out everywhere.'}
        </p>
        {!member.account && <Field {...emailField} autoFocus />}
        {member.account && member.account.state !== 'invited' && (
          <Switch
            isSelected={password_only}
            onChange={setPasswordOnly}
            hint="Their two-step codes, recovery codes, passkeys and linked sign-ins go. For a lost phone, or a sign-in that someone else got into."
          >
            Remove their other ways in too
          </Switch>
        )}
      </Form>
    </Dialog>
  )
}

function ShownOnce(props: { title: string; until: string; onClose: () => void; children: ReactNode }) {
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      {props.children}
      <Note>This is shown only now, and works until {formatDate(props.until)}.</Note>
      <DialogActions>
        <Button variant="primary" onPress={props.onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  )
}
