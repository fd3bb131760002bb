import { useMutation, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { needsStep } from '../../api/errors'
import type { Schemas } from '../../api/types'
import { serverUrl } from '../../api/urls'
import { Button } from '../../ui/Button'
import { DialogActions } from '../../ui/Dialog'
import { Field, FormError } from '../../ui/Field'
import { Beside, Form } from '../../ui/Form'
import { joinFacts } from '../../ui/format'
import { Fold, Note, Stack } from '../../ui/Panel'
import { ProgressBar } from '../../ui/ProgressBar'
import styles from './Backups.module.css'
import { countAndName, formatMoment } from './words'

type Request = Schemas['RestoreRequest']

interface Props {
  name: string
  /** The setup code, on a server that has no administrator yet. */
  code?: string
  onCancel: () => void
}

/** Checks a backup, asks for what it needs, and sets the restore going. */
export function Restore({ name, code, onCancel }: Props) {
  const [passphrase, setPassphrase] = useState('')
  const [tried, setTried] = useState({ passphrase: '', times: 0 })
  const params = { query: { code } }
  const preview = useQuery({
    queryKey: ['restore-preview', name, tried.times],
    queryFn({ signal }) {
      const body = { name, passphrase: tried.passphrase }
      return unwrap(
        code
          ? api.POST('/api/v1/setup/restore-previews', { params, body, signal })
          : api.POST('/api/v1/restore-previews', { body, signal }),
      )
    },
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
    retry: false,
  })
  const restore = useMutation({
    mutationFn(folders: Request['folders']) {
      const body = { name, passphrase: tried.passphrase, folders }
      return unwrap(
        code ? api.POST('/api/v1/setup/restores', { params, body }) : api.POST('/api/v1/restores', { body }),
      )
    },
    // A restore ends every sign-in, so it is followed on a page that needs none and keeps nothing of this one.
    onSuccess: ({ ticket }) => window.location.assign(serverUrl(`restoring?ticket=${ticket}`)),
  })

  if (preview.data) {
    return (
      <Plan
        preview={preview.data}
        inSetup={Boolean(code)}
        change={{ isPending: restore.isPending || restore.isSuccess, error: restore.error }}
        onRestore={restore.mutate}
        onCancel={onCancel}
      />
    )
  }
  if (tried.times > 0 || needsStep(preview.error, 'passphrase')) {
    return (
      <Form
        action="Open"
        change={{ isPending: preview.isFetching, error: tried.times > 0 && preview.error }}
        onCancel={onCancel}
        onSubmit={() => setTried({ passphrase, times: tried.times + 1 })}
      >
        <Field
          label="Passphrase"
          hint="This backup is encrypted. Give the passphrase that was set when it was made."
          type="password"
          autoComplete="off"
          isRequired
          autoFocus
          value={passphrase}
          onChange={setPassphrase}
        />
      </Form>
    )
  }
  return (
    <Stack>
      <FormError error={preview.error} />
      {!preview.error && <ProgressBar label="Checking the backup" />}
      <DialogActions>
        <Button variant="ghost" onPress={onCancel}>
          Cancel
        </Button>
      </DialogActions>
    </Stack>
  )
}

function describe({ profiles, libraries }: Schemas['Holdings']): string {
  return `${countAndName(profiles, 'person', 'people')} and ${countAndName(libraries, 'library', 'libraries')}`
}

interface PlanProps {
  preview: Schemas['RestorePreview']
  inSetup: boolean
  change: { isPending: boolean; error: unknown }
  onRestore: (folders: Request['folders']) => void
  onCancel: () => void
}

function Plan({ preview, inSetup, change, onRestore, onCancel }: PlanProps) {
  const folders = preview.folders.map((folder, index) => ({ ...folder, field: `folder-${index}` }))
  const submit = (value: (name: string) => string) =>
    onRestore(
      [
        ...folders.map(({ path, field }) => ({ from: path, to: value(field) })),
        { from: value('from'), to: value('to') },
      ].filter(({ from, to }) => from && to && from !== to),
    )
  const exact = { autoComplete: 'off', autoCorrect: 'off', spellCheck: 'false' }
  const fields = (present: boolean) =>
    folders
      .filter((folder) => folder.present === present)
      .map(({ path, field }) => (
        <Field {...exact} key={field} name={field} label={`New place of ${path}`} placeholder="Unchanged" />
      ))
  return (
    <Form
      action={inSetup ? 'Restore' : 'Replace and restore'}
      danger={!inSetup}
      change={change}
      onCancel={onCancel}
      onSubmit={submit}
    >
      <dl className={styles.facts}>
        <div>
          <dt>Made</dt>
          <dd>
            {joinFacts(formatMoment(preview.created_at), `Alcove ${preview.version}`, 'Checked, and whole')}
          </dd>
        </div>
        <div>
          <dt>It holds</dt>
          <dd>{describe(preview.holds)}, with their settings, places, history, lists and corrections.</dd>
        </div>
        <div>
          <dt>It replaces</dt>
          <dd>
            {inSetup
              ? 'Any folders that this server was started with. No media file is touched.'
              : `All that this server knows now: ${describe(preview.replaces)}, and everything that anyone has done since the backup. Everyone is signed out, and paired devices must pair again. No media file is touched.`}
          </dd>
        </div>
      </dl>
      {folders.some(({ present }) => !present) && (
        <>
          <Note>
            This server does not have these folders. Say where they are now, or leave a field empty if its
            drive will come back.
          </Note>
          {fields(false)}
        </>
      )}
      <Fold title="Other folders that have moved">
        {fields(true)}
        <Note>Or move every folder below one path, the Vault’s and people’s own included:</Note>
        <Beside>
          <Field {...exact} name="from" label="Old path" />
          <Field {...exact} name="to" label="New path" />
        </Beside>
      </Fold>
    </Form>
  )
}
