import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { byCursor } from '../../api/queries'
import type { Folder, Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { ChoiceField } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatBytes, formatCount, joinFacts } from '../../ui/format'
import { Options } from '../../ui/Options'
import { PagedList } from '../../ui/PagedList'
import { Note } from '../../ui/Panel'
import { OperationCard } from '../operations/OperationCard'
import { operationQuery } from '../operations/queries'
import { Ledger } from '../organize/Ledger'
import styles from './Merge.module.css'

type Mode = Schemas['FolderMerge']['mode'] & string

const modes = [
  { id: 'copy', name: 'Copy', hint: 'The originals stay where they are, and Alcove never changes them.' },
  { id: 'move', name: 'Move', hint: 'Each original goes once its file is safely in the other folder.' },
] as const

const remarks: Record<Schemas['MergedFile']['plan'], string | undefined> = {
  named: undefined,
  numbered: 'Another file has its name, so it gets a number',
  unnamed: 'Nothing says what it is, so it keeps its name',
  exact_copy: 'Seems to be there already, which is checked in full first',
}

interface Props {
  source: Folder
  /** The other managed folders of its library. */
  targets: Folder[]
  onClose: () => void
}

export function MergeDialog({ source, targets, onClose }: Props) {
  const [targetId, setTargetId] = useState(targets[0]?.id)
  const [mode, setMode] = useState<Mode>('copy')
  const [operationId, setOperationId] = useState<string>()
  const merge = useChange(
    (target_id: string) =>
      unwrap(
        api.POST('/api/v1/folders/{id}/merge', {
          params: { path: { id: source.id } },
          body: { target_id, mode },
        }),
      ),
    { inForm: true },
  )
  return (
    <Dialog title="Merge folders" wide onClose={onClose}>
      {operationId ? (
        <>
          <Course id={operationId} />
          <DialogActions>
            <Button onPress={onClose}>Close</Button>
          </DialogActions>
        </>
      ) : targetId ? (
        <Form
          action={mode === 'copy' ? 'Copy the files' : 'Move the files'}
          change={merge}
          onCancel={onClose}
          onSubmit={() => merge.submit(targetId, (begun) => setOperationId(begun.operation_id))}
        >
          <Note>
            The titles in <span className={styles.path}>{source.path}</span> go to another folder, with
            everyone’s progress. This folder then leaves Alcove. What is neither media nor a sidecar stays
            behind.
          </Note>
          <ChoiceField
            label="Into"
            value={targetId}
            options={targets.map(({ id, path }) => ({ id, name: path }))}
            onChange={setTargetId}
          />
          {source.managed ? (
            <Options label="How" value={mode} options={modes} onChange={setMode} />
          ) : (
            <Note>
              This folder is read-only, so its files are copied, and the originals stay as they are.
            </Note>
          )}
          {source.suits_children &&
            targets.some(({ id, suits_children }) => id === targetId && !suits_children) && (
              <Note warning>
                This folder is marked as suiting children and that one is not, so children may no longer see
                its titles.
              </Note>
            )}
          <Preview id={source.id} targetId={targetId} />
        </Form>
      ) : (
        <Note>
          Files can only be merged into a managed folder. Make another folder of this library managed first.
        </Note>
      )}
    </Dialog>
  )
}

function Course({ id }: { id: string }) {
  const endedAt = useQuery(operationQuery(id)).data?.finished_at
  return (
    <>
      <OperationCard id={id} />
      {endedAt && <Ledger key={endedAt} id={id} />}
    </>
  )
}

function Preview({ id, targetId }: { id: string; targetId: string }) {
  const preview = useInfiniteQuery({
    queryKey: ['merge-preview', id, targetId],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET('/api/v1/folders/{id}/merge-preview', {
          params: { path: { id }, query: { target_id: targetId, cursor } },
          signal,
        }),
      ),
    gcTime: 0,
    ...byCursor,
  })
  const whole = preview.data?.pages[0]
  return (
    <PagedList query={preview} empty={<Note>There are no files to merge.</Note>}>
      {(files) => (
        <div className={styles.preview}>
          <h3>{whole && joinFacts(formatCount(whole.file_count, 'file'), formatBytes(whole.size_bytes))}</h3>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <ul tabIndex={0} aria-label="What goes where">
            {files.map(({ from, to, plan }) => (
              <li key={from}>
                <small>{from}</small>
                <span>→ {to}</span>
                {remarks[plan] && <small className={styles.remark}>{remarks[plan]}</small>}
              </li>
            ))}
          </ul>
        </div>
      )}
    </PagedList>
  )
}
