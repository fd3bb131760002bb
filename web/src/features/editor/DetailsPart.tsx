import { Lock, LockOpen } from 'lucide-react'
import { type Dispatch, type SetStateAction, useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { FormError } from '../../ui/Field'
import { formatCount } from '../../ui/format'
import { Fold, Note, Stack } from '../../ui/Panel'
import { useAnnounce } from '../../ui/Toasts'
import { changesOf, type Drafts, draftOf, type EditableField } from './drafts'
import styles from './Editor.module.css'
import { FieldInput } from './FieldInput'
import { Sources } from './Sources'

interface Props {
  workId: string
  fields: EditableField[]
  drafts: Drafts
  setDrafts: Dispatch<SetStateAction<Drafts>>
}

export function DetailsPart({ workId: id, fields, drafts, setDrafts }: Props) {
  const send = (body: Schemas['FieldEdit']) =>
    unwrap(api.PATCH('/api/v1/works/{id}/fields', { params: { path: { id } }, body }))
  const save = useChange(send, { inForm: true })
  const lock = useChange(send)
  const announce = useAnnounce()
  const [tracedName, setTracedName] = useState<string>()
  const traced = fields.find(({ name }) => name === tracedName)
  const changes = changesOf(fields, drafts)
  const changeCount = Object.keys(changes).length

  const type = (name: string, draft: string[]) => setDrafts((now) => ({ ...now, [name]: draft }))
  const dropDrafts = (isDone: (name: string, draft: string[]) => boolean) =>
    setDrafts((now) => Object.fromEntries(Object.entries(now).filter((entry) => !isDone(...entry))))

  function toggleLock({ name, locked, values }: EditableField) {
    dropDrafts((other) => other === name)
    lock.mutate(locked ? { unlock: [name] } : { set: { [name]: values } })
  }

  const row = (field: EditableField) => {
    const { name, label, locked } = field
    return (
      <div key={name} className={classes(styles.field, field.kind === 'prose' && styles.wide)}>
        <FieldInput
          field={field}
          draft={drafts[name] ?? draftOf(field, field.values)}
          onChange={(draft) => type(name, draft)}
        />
        <div className={styles.origin} data-locked={locked || undefined}>
          {field.claims.length > 0 && (
            <AriaButton className={styles.source} onPress={() => setTracedName(name)}>
              <span className="visually-hidden">Where {label} came from: </span>
              {field.source_name ?? 'Sources'}
            </AriaButton>
          )}
          {name in changes ? (
            <span className={styles.unsaved}>Not saved</span>
          ) : (
            <IconButton
              icon={locked ? Lock : LockOpen}
              size="small"
              label={`${locked ? 'Unlock' : 'Lock'} ${label}`}
              onPress={() => toggleLock(field)}
            />
          )}
        </div>
      </div>
    )
  }

  return (
    <form
      aria-label="Details"
      className={styles.details}
      onSubmit={(event) => {
        event.preventDefault()
        if (changeCount === 0) return
        save.submit({ set: changes }, () => {
          // What was typed while it was being saved stays.
          dropDrafts((name, draft) => draft === drafts[name])
          announce('Saved.')
        })
      }}
    >
      <Stack>
        <Note>What you change is locked, so no scan or lookup undoes it. Your files are never touched.</Note>
        <div className={styles.fields}>{fields.filter(({ kind }) => kind !== 'identifier').map(row)}</div>
        {fields.some(({ kind }) => kind === 'identifier') && (
          <Fold title="Catalogue numbers">
            <div className={styles.fields}>{fields.filter(({ kind }) => kind === 'identifier').map(row)}</div>
          </Fold>
        )}
      </Stack>
      {changeCount > 0 && (
        <div className={styles.saveBar}>
          <FormError error={save.error} />
          <span>{formatCount(changeCount, 'change')} to save</span>
          <Button
            variant="ghost"
            size="small"
            onPress={() => {
              setDrafts({})
              save.reset()
            }}
          >
            Discard
          </Button>
          <Button type="submit" variant="primary" size="small" isPending={save.isPending}>
            Save
          </Button>
        </div>
      )}
      {traced && (
        <Sources
          field={traced}
          onClose={() => setTracedName(undefined)}
          onUse={(values) => {
            type(traced.name, draftOf(traced, values))
            setTracedName(undefined)
          }}
        />
      )}
    </form>
  )
}
