import { useQuery, useQueryClient } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { KeyRound } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { Button, buttonClass } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { Section } from '../../ui/Page'
import { Note, Panel, Statement } from '../../ui/Panel'
import { ProfileAvatar } from '../../ui/ProfileAvatar'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { modesQuery } from './queries'
import styles from './Vault.module.css'

type Member = Schemas['VaultMember']

const modeNames = { off: 'Cannot open it', pin: 'Opens it with their PIN', allowed: 'Opens it without a PIN' }
const idleName = (minutes: number) => (minutes ? `After ${minutes} minutes` : 'Never')
const isLimited = ({ rights }: Member) => rights.kids || rights.content_limit !== null

function describe(member: Member): string {
  if (isLimited(member)) return 'Has a content limit, so never opens it'
  const { mode, idle_lock_minutes: minutes } = member
  return modeNames[mode] + (mode !== 'off' && minutes ? ` · locks after ${minutes} minutes` : '')
}

/** It asks nothing about what the Vault holds, so it looks the same whether that is anything or nothing. */
export function VaultSettings() {
  useDocumentTitle('Settings')
  const { session } = useSession()
  const members = useQuery(modesQuery)
  const [changing, setChanging] = useState<Member>()
  const enter = session?.vault && (
    <Link to="/vault" className={buttonClass({ variant: 'primary', size: 'small' })}>
      Go to the Vault
    </Link>
  )
  return (
    <>
      <Statement icon={KeyRound} title="A place for private libraries" actions={enter}>
        <Note>
          While the Vault is locked, nothing in Alcove shows what it holds, or whether it holds anything, even
          to an administrator. Its folders are added from inside
          {session?.vault ? '.' : ', so first give yourself a way in.'}
        </Note>
      </Statement>
      <Section title="Who can open it">
        {members.isPending && <Loading />}
        {members.error && <ErrorState error={members.error} onRetry={members.refetch} />}
        {members.data && (
          <Panel className={styles.card}>
            {members.data.map((member) => (
              <div key={member.id} className={styles.row}>
                <ProfileAvatar profile={member} />
                <span className={styles.lines}>
                  <strong>{member.name}</strong> <small>{describe(member)}</small>
                </span>
                {!isLimited(member) && (
                  <Button
                    size="small"
                    aria-label={`Change for ${member.name}`}
                    onPress={() => setChanging(member)}
                  >
                    Change
                  </Button>
                )}
              </div>
            ))}
          </Panel>
        )}
      </Section>
      {changing && <ModeDialog member={changing} onClose={() => setChanging(undefined)} />}
    </>
  )
}

function ModeDialog({ member, onClose }: { member: Member; onClose: () => void }) {
  const client = useQueryClient()
  const [mode, setMode] = useState(member.mode)
  const [wanted, setWanted] = useState(String(member.idle_lock_minutes))
  const times = mode === 'allowed' ? ([5, 15, 30, 60, 0] as const) : ([5, 15, 30, 60] as const)
  const minutes = times.find((time) => String(time) === wanted) ?? 60
  const modes = member.has_pin ? (['off', 'pin', 'allowed'] as const) : (['off', 'allowed'] as const)
  const save = useChange(
    async () => {
      const body = { mode, idle_lock_minutes: minutes }
      await unwrap(api.PUT('/api/v1/profiles/{id}/vault-mode', { params: { path: { id: member.id } }, body }))
      await client.invalidateQueries({ queryKey: keys.session })
    },
    { touches: modesQuery.queryKey, inForm: true },
  )
  return (
    <Dialog title={`The Vault, for ${member.name}`} onClose={onClose}>
      <Form action="Save" change={save} onCancel={onClose} onSubmit={() => save.submit(undefined, onClose)}>
        <ChoiceField
          label="Way in"
          value={mode}
          options={modes.map((id) => ({ id, name: modeNames[id] }))}
          onChange={setMode}
        />
        {!member.has_pin && <Note>To have it ask for a PIN, give {member.name} a PIN first.</Note>}
        {mode !== 'off' && (
          <ChoiceField
            label="Lock when left alone"
            value={String(minutes)}
            options={times.map((time) => ({ id: String(time), name: idleName(time) }))}
            onChange={setWanted}
          />
        )}
        {member.mode !== 'off' && <Note>A change locks the Vault wherever {member.name} has it open.</Note>}
      </Form>
    </Dialog>
  )
}
