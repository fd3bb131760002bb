import { useQuery } from '@tanstack/react-query'
import { Search } from 'lucide-react'
import { useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field, FormError } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatDuration, formatPartialDate, joinFacts } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { Spinner } from '../../ui/Spinner'
import type { TitleDialogProps } from './EditDialog'
import styles from './Vault.module.css'
import { fieldNames, fields, type VaultField } from './words'

type Candidate = Schemas['VaultCandidate']

export function IdentifyDialog(props: TitleDialogProps) {
  const { work, title, onClose } = props
  const [typed, setTyped] = useState('')
  const [text, setText] = useState('')
  const [chosen, setChosen] = useState<Candidate>()
  const found = useQuery({
    queryKey: ['vault-candidates', work.id, text],
    queryFn: ({ signal }) =>
      unwrap(
        api.POST('/api/v1/vault/titles/{id}/match-search', {
          params: { path: { id: work.id } },
          body: { text },
          signal,
        }),
      ),
    staleTime: 'static',
    gcTime: 0,
    retry: false,
  })
  return (
    <Dialog title={`Identify on ${title.server_name}`} wide onClose={onClose}>
      {chosen ? (
        <Ticking {...props} candidate={chosen} onBack={() => setChosen(undefined)} />
      ) : (
        <>
          <form
            className={styles.ask}
            onSubmit={(event) => {
              event.preventDefault()
              if (typed.trim() === text) void found.refetch()
              setText(typed.trim())
            }}
          >
            <Field
              label="Title, code or performer"
              placeholder={work.title}
              autoComplete="off"
              maxLength={200}
              value={typed}
              onChange={setTyped}
            />
            <Button type="submit" icon={Search}>
              Search
            </Button>
          </form>
          {found.isFetching && <Spinner />}
          <FormError error={found.error} />
          {found.data?.items.length === 0 && <Note>Nothing was found. Try fewer or other words.</Note>}
          <ul aria-label="Records" className={styles.rows}>
            {found.data?.items.map((candidate) => (
              <li key={candidate.record_id}>
                <AriaButton className={styles.candidate} onPress={() => setChosen(candidate)}>
                  {candidate.cover && <img alt="" src={candidate.cover} className={styles.thumb} />}
                  <span className={styles.lines}>
                    <strong>{candidate.title || 'Untitled'}</strong>{' '}
                    <small>
                      {joinFacts(
                        candidate.by_fingerprint && 'Same fingerprint',
                        candidate.studio,
                        candidate.code,
                        candidate.release_date && formatPartialDate(candidate.release_date),
                        candidate.duration_seconds > 0 && formatDuration(candidate.duration_seconds),
                      )}
                    </small>{' '}
                    <small>{candidate.performers.join(', ')}</small>
                  </span>
                </AriaButton>
              </li>
            ))}
          </ul>
        </>
      )}
    </Dialog>
  )
}

const listed = (names: { name: string }[]) => names.map(({ name }) => name).join(', ')

function Ticking({
  work,
  title,
  candidate,
  onBack,
  onClose,
}: TitleDialogProps & { candidate: Candidate; onBack: () => void }) {
  const compared: Record<VaultField, [theirs: string, ours: string]> = {
    title: [candidate.title, work.title],
    cover: [candidate.cover, ''],
    description: [candidate.description, work.description ?? ''],
    release_date: [candidate.release_date, title.release_date],
    studio: [candidate.studio, listed(title.studios)],
    performers: [candidate.performers.join(', '), listed(title.performers)],
    tags: [candidate.tags.join(', '), listed(title.tags)],
  }
  const offered = fields.filter((field) => compared[field][0])
  const [ticked, setTicked] = useState(offered)
  const apply = useChange(
    () =>
      unwrap(
        api.PUT('/api/v1/vault/titles/{id}/match', {
          params: { path: { id: work.id } },
          body: { record_id: candidate.record_id, fields: ticked },
        }),
      ),
    { inForm: true },
  )
  const back = (
    <Button variant="ghost" autoFocus onPress={onBack}>
      Back
    </Button>
  )
  return (
    <Form
      action="Use this record"
      change={apply}
      extra={back}
      onSubmit={() => apply.submit(undefined, onClose)}
    >
      <Note>What you tick replaces what the title has now. The rest stays as it is.</Note>
      {offered.map((field) => {
        const [theirs, ours] = compared[field]
        return (
          <label key={field} className={styles.tick}>
            <input
              type="checkbox"
              checked={ticked.includes(field)}
              onChange={({ target }) =>
                setTicked(target.checked ? [...ticked, field] : ticked.filter((other) => other !== field))
              }
            />
            <span className={styles.lines}>
              <small>{fieldNames[field]}</small>{' '}
              {field === 'cover' ? (
                <img alt="" src={theirs} className={styles.thumb} />
              ) : (
                <span>{theirs}</span>
              )}{' '}
              {ours && ours !== theirs && <small>Now: {ours}</small>}
            </span>
          </label>
        )
      })}
    </Form>
  )
}
