import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { librariesQuery } from '../../api/queries'
import type { Folder, Kind, Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { ChoiceField, Field, FormError } from '../../ui/Field'
import { formatCount } from '../../ui/format'
import { Note } from '../../ui/Panel'
import { OperationCard } from '../operations/OperationCard'
import styles from './Settings.module.css'
import { kindNames } from './words'

export function ChangeKindDialog({ folder, onClose }: { folder: Folder; onClose: () => void }) {
  const libraries = useQuery(librariesQuery).data ?? []
  const [present] = useState(libraries.find(({ id }) => id === folder.library_id)?.kind)
  const [kind, setKind] = useState<Kind>(present ?? 'movies')
  const [name, setName] = useState('')
  const path = { id: folder.id }
  const request = { kind, library_name: (kind !== present && name.trim()) || undefined }
  const change = useChange(
    () => unwrap(api.POST('/api/v1/folders/{id}/kind-change', { params: { path }, body: request })),
    { inForm: true },
  )
  const plan = useQuery({
    queryKey: ['kind-change', folder.id, request],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/folders/{id}/kind-change', { params: { path, query: request }, signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  const options = Object.entries(kindNames).map(([id, words]) => ({
    id: id as Kind,
    name: id === present ? `${words} (as now)` : words,
  }))
  const isNoChange = plan.data?.repairs && plan.data.changing === 0

  return (
    <Dialog title="Change what this folder is" onClose={onClose}>
      <p className={styles.path}>{folder.path}</p>
      {change.data ? (
        <>
          <OperationCard id={change.data.operation_id} />
          <DialogActions>
            <Button variant="primary" autoFocus onPress={onClose}>
              Done
            </Button>
          </DialogActions>
        </>
      ) : (
        <div className={styles.form}>
          <ChoiceField label="What it holds" value={kind} options={options} onChange={setKind} />
          {kind !== present && (
            <Field
              label="Library"
              value={name}
              onChange={setName}
              placeholder={plan.data?.library_name}
              suggestions={libraries
                .filter((library) => library.kind === kind)
                .map((library) => library.name)}
              maxLength={60}
            />
          )}
          <div role="status" className={styles.form}>
            {plan.data && !isNoChange && <Plan plan={plan.data} />}
          </div>
          <FormError error={change.error ?? plan.error} />
          <DialogActions>
            <Button variant="ghost" onPress={onClose}>
              Cancel
            </Button>
            <Button
              variant="primary"
              isDisabled={!plan.data || plan.isPlaceholderData || isNoChange}
              isPending={change.isPending}
              onPress={() => change.mutate()}
            >
              {plan.data?.repairs && !isNoChange ? 'Try them again' : 'Change folder'}
            </Button>
          </DialogActions>
        </div>
      )}
    </Dialog>
  )
}

function Plan({ plan }: { plan: Schemas['KindChangePlan'] }) {
  const { changing, leaving, placed_by_hand: placed, library_name: library } = plan
  if (plan.repairs)
    return (
      <p>
        Its last change left {formatCount(changing, 'file')} outside {library}.
      </p>
    )
  return (
    <>
      {changing > 0 ? (
        <p>
          <strong>{formatCount(changing, 'file joins', 'files join')}</strong>{' '}
          {plan.library_is_new && 'a new library, '}
          <strong>{library}</strong>. Progress and your edits follow, but some may be lost where files are
          grouped differently. What was looked up is dropped
          {plan.looked_up && ', and is looked up afresh if lookups are on'}.
          {placed > 0 && ` The moves and merges that you made of ${formatCount(placed, 'file')} are undone.`}
        </p>
      ) : (
        <p>
          The folder joins {plan.library_is_new && 'a new library, '}
          <strong>{library}</strong>.
        </p>
      )}
      {leaving > 0 && (
        <Note warning>
          {formatCount(leaving, 'file is', 'files are')} not of that kind, and will leave the shelves.
          Progress is kept for 90 days, in case you change back.
        </Note>
      )}
      {plan.widens_access && (
        <Note warning>Some people who may not see these titles now will be able to in {library}.</Note>
      )}
      <Note>No file on the drive is touched.</Note>
    </>
  )
}
