import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link, useNavigate, useParams } from '@tanstack/react-router'
import { ChevronLeft, ChevronRight, FolderX, ListChecks } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button, buttonClass } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { formatAgo } from '../../ui/format'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Actions, Note, Panel, Stack } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { Switch } from '../../ui/Switch'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import settings from '../scan/Settings.module.css'
import { splitPath } from '../scan/words'
import { Naming } from './Naming'
import styles from './Organise.module.css'
import { changeMode, type FolderMode, modesQuery, runsKey, runsQuery } from './queries'
import { describeRun, runTitle } from './words'

export function FolderPage() {
  const { folderId } = useParams({ from: '/signed-in/shell/settings/organise/$folderId' })
  const { data, error, refetch, isFetching } = useQuery(modesQuery)
  const folder = data?.find(({ id }) => id === folderId)
  useDocumentTitle(folder ? splitPath(folder.path).name : 'Organise')

  function content() {
    if (folder) {
      const rivals = data?.filter((other) => other.managed && other.library_id === folder.library_id)
      return <Details folder={folder} hasRivals={!!folder.library_id && (rivals?.length ?? 0) > 1} />
    }
    if (error) return <ErrorState error={error} onRetry={refetch} />
    return isFetching ? <Loading /> : <EmptyState icon={FolderX} title="There is no such folder" />
  }
  return (
    <>
      <Link
        to="/settings/organise"
        activeOptions={{ exact: true }}
        className={classes(buttonClass({ variant: 'ghost', size: 'small' }), styles.back)}
      >
        <ChevronLeft />
        All folders
      </Link>
      {content()}
    </>
  )
}

function Details({ folder, hasRivals }: { folder: FolderMode; hasRivals: boolean }) {
  const change = useChange((body: Schemas['FolderModeChange']) => changeMode(folder.id, body), {
    touches: keys.folders,
  })
  const organises = folder.managed && folder.has_template
  return (
    <>
      <Section title={splitPath(folder.path).name}>
        <p className={classes(settings.lead, styles.path)}>{folder.path}</p>
        <Panel>
          <Stack>
            <Switch
              isSelected={folder.managed}
              onChange={(managed) => change.mutate({ managed })}
              hint="Alcove may rename, move, tag and delete files here when you ask it to. Switching this on moves nothing."
            >
              Managed
            </Switch>
            {organises && (
              <>
                <Switch
                  isSelected={folder.files_arrivals}
                  onChange={(files_arrivals) => change.mutate({ files_arrivals })}
                  hint="Files added from now on get their names without a preview. Leave this off if another program downloads or seeds here."
                >
                  Organise new files
                </Switch>
                <Switch
                  isSelected={folder.exact_copies === 'keep_both'}
                  onChange={(both) => change.mutate({ exact_copies: both ? 'keep_both' : 'keep_one' })}
                  hint="Otherwise, where two files of a title are the same to the last byte, one is removed."
                >
                  Keep exact copies
                </Switch>
              </>
            )}
          </Stack>
        </Panel>
        {folder.managed && hasRivals && (
          <Actions>
            <Note>
              Imports for {folder.library_name} go to {folder.destination ? 'this' : 'another'} folder.
            </Note>
            {!folder.destination && (
              <Button size="small" onPress={() => change.mutate({ destination: true })}>
                Send them here
              </Button>
            )}
          </Actions>
        )}
        {folder.managed && folder.held && (
          <Note warning>
            Nothing here is changed until this folder passes its first check, under{' '}
            <Link to="/settings/lookups" className={settings.link}>
              Lookups
            </Link>
            .
          </Note>
        )}
        {folder.managed && !folder.has_template && (
          <Note>
            {folder.library_id
              ? 'This kind of library is grouped by its folders, so Alcove leaves their names as they are.'
              : 'A mixed folder has no one way of naming its files. To organise it, say what it holds under Libraries.'}
          </Note>
        )}
      </Section>
      {organises && folder.library_id && (
        <Naming libraryId={folder.library_id} libraryName={folder.library_name}>
          {(saved) => <PreviewButton folderId={folder.id} saved={saved} />}
        </Naming>
      )}
      <History folderId={folder.id} />
    </>
  )
}

function PreviewButton({ folderId, saved }: { folderId: string; saved: () => Promise<unknown> }) {
  const navigate = useNavigate()
  const preview = useChange(
    async () => {
      await saved()
      return unwrap(api.POST('/api/v1/organise/runs', { body: { folder_id: folderId } }))
    },
    { touches: runsKey },
  )
  return (
    <Button
      variant="primary"
      icon={ListChecks}
      isPending={preview.isPending}
      onPress={() =>
        preview.submit(undefined, ({ id: runId }) =>
          navigate({ to: '/settings/organise/$folderId/$runId', params: { folderId, runId } }),
        )
      }
    >
      Preview every move
    </Button>
  )
}

function History({ folderId }: { folderId: string }) {
  return (
    <PagedList query={useInfiniteQuery(runsQuery(folderId))} empty={null}>
      {(runs) => (
        <Section title="History">
          <ul className={classes(settings.card, settings.list)}>
            {runs.map((run) => (
              <li key={run.id}>
                <Link
                  to="/settings/organise/$folderId/$runId"
                  params={{ folderId, runId: run.id }}
                  className={classes(settings.row, styles.go)}
                >
                  <div className={settings.lines}>
                    <h3>{runTitle(run)}</h3>
                    {describeRun(run)}
                    <small>{formatAgo(run.created_at)}</small>
                  </div>
                  <ChevronRight className={styles.onward} />
                </Link>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </PagedList>
  )
}
