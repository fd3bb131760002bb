import { useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useParams } from '@tanstack/react-router'
import { ChevronLeft, CircleCheck, FolderCheck, ListChecks, TriangleAlert, Undo2 } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import { useChange } from '../../api/useChange'
import { Button, buttonClass } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { classes } from '../../ui/classes'
import { formatAgo, formatCount } from '../../ui/format'
import { Note, Statement } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { OperationRow } from '../operations/OperationCard'
import { operationQuery } from '../operations/queries'
import settings from '../scan/Settings.module.css'
import { splitPath } from '../scan/words'
import { Ledger } from './Ledger'
import styles from './Organise.module.css'
import { isUnderWay, modesQuery, type Run, runQuery } from './queries'
import { describeRun, runTitle } from './words'

export function RunPage() {
  const { folderId, runId } = useParams({ from: '/signed-in/shell/settings/organise/$folderId/$runId' })
  const { data: run, error, refetch } = useQuery(runQuery(runId))
  const path = useQuery(modesQuery).data?.find(({ id }) => id === folderId)?.path
  useDocumentTitle(run ? runTitle(run) : 'Organise')

  function content() {
    if (error) return <ErrorState error={error} title="That preview or run has gone" onRetry={refetch} />
    if (!run) return <Loading />
    return (
      <>
        {run.stage === 'previewed' ? <Preview run={run} /> : <Standing key={run.stage} run={run} />}
        {!isUnderWay(run) && (
          <Ledger id={run.id} counts={run.counts} title={run.stage === 'ended' ? 'Ledger' : 'Every file'} />
        )}
      </>
    )
  }
  return (
    <>
      <Link
        to="/settings/organise/$folderId"
        params={{ folderId }}
        activeOptions={{ exact: true }}
        className={classes(buttonClass({ variant: 'ghost', size: 'small' }), styles.back)}
      >
        <ChevronLeft />
        {path ? splitPath(path).name : 'Folder'}
      </Link>
      {content()}
    </>
  )
}

function Preview({ run }: { run: Run }) {
  const navigate = useNavigate()
  const params = { path: { id: run.id } }
  const start = useChange(() => unwrap(api.POST('/api/v1/organise/runs/{id}/start', { params })), {
    touches: keys.operations,
  })
  const discard = useChange(() => unwrap(api.DELETE('/api/v1/organise/runs/{id}', { params })), {
    touches: keys.folders,
  })
  const tidy = run.counts.waiting === 0
  return (
    <Statement
      icon={tidy ? CircleCheck : ListChecks}
      title={tidy ? 'There is nothing to move' : 'Nothing has moved yet'}
      actions={
        <>
          {!tidy && (
            <Button variant="primary" isPending={start.isPending} onPress={() => start.mutate()}>
              Organise {formatCount(run.counts.waiting, 'file')}
            </Button>
          )}
          <Button
            variant="ghost"
            isPending={discard.isPending}
            onPress={() =>
              discard.submit(undefined, () =>
                navigate({ to: '/settings/organise/$folderId', params: { folderId: run.folder_id } }),
              )
            }
          >
            Discard preview
          </Button>
        </>
      }
    >
      {!tidy && (
        <>
          <p>{describeRun(run)}</p>
          <Note>Everyone keeps their place, nothing is overwritten, and you can undo it afterwards.</Note>
          <Note>A program that seeds these files, or has playlists of them, will need their new names.</Note>
        </>
      )}
    </Statement>
  )
}

/** A run that is under way, or has ended. Its operation is shown for as long as there is something to do with it. */
function Standing({ run }: { run: Run }) {
  const { data: operation } = useQuery(operationQuery(run.id))
  const live = operation && operation.actions.length > 0
  return (
    <>
      {run.stage === 'ended' ? (
        <Ended run={run} />
      ) : (
        <Statement
          icon={ListChecks}
          title={run.stage === 'planning' ? 'Working out the moves' : 'Moving files'}
        >
          <Note>You can leave this page. The work goes on.</Note>
        </Statement>
      )}
      {live && (
        <ul className={classes(settings.card, settings.list)}>
          <OperationRow operation={operation} />
        </ul>
      )}
    </>
  )
}

function Ended({ run }: { run: Run }) {
  const navigate = useNavigate()
  const [undoing, setUndoing] = useState(false)
  const { moves, copies, failed, left_alone: left } = run.counts
  const unfinishedUndo = run.undoes && failed + left > 0 ? run.undoes : undefined
  const canUndo = !run.undoes && !run.undone_by && moves + copies > 0
  async function undo() {
    const path = { id: unfinishedUndo ?? run.id }
    const { id: runId } = await unwrap(api.POST('/api/v1/organise/runs/{id}/undo', { params: { path } }))
    await navigate({ to: '/settings/organise/$folderId/$runId', params: { folderId: run.folder_id, runId } })
  }
  return (
    <Statement
      icon={failed > 0 ? TriangleAlert : FolderCheck}
      title={`${run.undoes ? 'Undone' : 'Organised'} ${formatAgo(run.created_at)}`}
      actions={
        (canUndo || unfinishedUndo) && (
          <Button icon={Undo2} onPress={() => setUndoing(true)}>
            {canUndo ? 'Undo…' : 'Undo the rest…'}
          </Button>
        )
      }
    >
      <p>{describeRun(run)}</p>
      {undoing && (
        <Confirm
          title="Put everything back?"
          action="Put back"
          send={undo}
          touches={keys.operations}
          onClose={() => setUndoing(false)}
        >
          <p>
            Each file and sidecar returns to its old name, removed copies are made again, and the folders are
            as they were. Everyone keeps their place.
          </p>
          <p>New files in this folder will no longer be organised as they arrive.</p>
        </Confirm>
      )}
    </Statement>
  )
}
