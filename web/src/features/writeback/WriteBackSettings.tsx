import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Tags } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Chips } from '../../ui/Chips'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { formatAgo, formatCount } from '../../ui/format'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Note, Stack, Statement } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Switch } from '../../ui/Switch'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { OperationCard } from '../operations/OperationCard'
import { FileList } from './FileList'
import { type FileToWrite, filesQuery, writeBackKey, writeBackQuery } from './queries'
import { headline, intervals } from './words'

type Library = Schemas['WriteBackLibrary']

const touches = writeBackKey

export function WriteBackSettings() {
  useDocumentTitle('Write-back')
  const { data, error, refetch } = useQuery(writeBackQuery)
  const writeNow = useChange(() => unwrap(api.POST('/api/v1/write-back/runs')), { touches })
  const schedule = useChange(
    (interval_minutes: number) =>
      unwrap(api.PUT('/api/v1/write-back/schedule', { body: { interval_minutes } })),
    { touches },
  )
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const { libraries, counts, last_run: last, operation_id: running } = data
  const on = libraries.some(({ enabled }) => enabled)

  return (
    <>
      <Stack>
        <Statement
          icon={Tags}
          title={on ? headline(counts) : 'Corrections stay in Alcove'}
          actions={
            on && (
              <Button
                size="small"
                isDisabled={Boolean(running)}
                isPending={writeNow.isPending}
                onPress={() => writeNow.mutate()}
              >
                Write now
              </Button>
            )
          }
        >
          <p>
            Write-back puts your edits, and what lookups find, into the files’ own tags, where other apps see
            them too. Only files in managed folders are ever changed.
          </p>
          {on && last && (
            <Note>
              The last run wrote {formatCount(last.written, 'file')}, {formatAgo(last.finished_at)}.
            </Note>
          )}
        </Statement>
        {running && <OperationCard id={running} />}
      </Stack>
      <Section title="Libraries">
        <Stack>
          {libraries.length === 0 && <Note>Add a folder first, under Libraries.</Note>}
          {libraries.map((library) => (
            <LibrarySwitch key={library.id} library={library} />
          ))}
          {on && (
            <ChoiceField
              label="When to write"
              value={String(schedule.isPending ? schedule.variables : data.interval_minutes)}
              options={intervals(data.interval_minutes)}
              onChange={(minutes) => schedule.mutate(Number(minutes))}
            />
          )}
        </Stack>
      </Section>
      {on && <Files counts={counts} />}
    </>
  )
}

function LibrarySwitch({ library: { id, name, enabled, has_managed_folder } }: { library: Library }) {
  const [asking, setAsking] = useState(false)
  const close = () => setAsking(false)
  const change = useChange(
    (enabled: boolean) =>
      unwrap(api.PUT('/api/v1/libraries/{id}/write-back', { params: { path: { id } }, body: { enabled } })),
    { touches, inForm: asking },
  )
  return (
    <>
      <Switch
        isSelected={enabled}
        isDisabled={!has_managed_folder && !enabled}
        hint={has_managed_folder ? undefined : 'Its folders are read-only. Make one managed, under Organise.'}
        onChange={(on) => (on ? setAsking(true) : change.mutate(false))}
      >
        {name}
      </Switch>
      {asking && (
        <Dialog title={`Write corrections into ${name}?`} role="alertdialog" onClose={close}>
          <Form
            action="Switch on"
            change={change}
            onCancel={close}
            onSubmit={() => change.submit(true, close)}
          >
            <p>
              Each file in its managed folders whose title has been edited or matched, now or later, is
              replaced by a copy with the new tags. The copy is first checked to hold the same sound, pictures
              and text, and every other tag.
            </p>
            <p>The old file is not kept, and a backup program will see the new one as changed.</p>
          </Form>
        </Dialog>
      )}
    </>
  )
}

const lists = [
  { id: 'failed', name: 'Not written', statuses: ['failed'] },
  { id: 'pending', name: 'Waiting', statuses: ['pending', 'writing'] },
  { id: 'blocked', name: 'Held up', statuses: ['blocked'] },
  { id: 'unsupported', name: 'In Alcove only', statuses: ['unsupported'] },
  { id: 'verified', name: 'Written', statuses: ['verified'] },
] satisfies { id: keyof Schemas['WriteCounts']; name: string; statuses: FileToWrite['status'][] }[]

function Files({ counts }: { counts: Schemas['WriteCounts'] }) {
  const [chosen, setChosen] = useState<string>()
  const offered = lists.filter(({ id }) => counts[id] > 0)
  const list = offered.find(({ id }) => id === chosen) ?? offered[0]
  if (!list) return null
  return (
    <Section title="Files">
      <Chips
        label="Files to show"
        options={offered.map(({ id, name }) => ({
          id,
          name: `${name} ${counts[id].toLocaleString('en-GB')}`,
        }))}
        selected={[list.id]}
        onChange={([id]) => setChosen(id)}
      />
      <FilesOf statuses={list.statuses} />
    </Section>
  )
}

function FilesOf({ statuses }: { statuses: FileToWrite['status'][] }) {
  return (
    <PagedList query={useInfiniteQuery(filesQuery(statuses))} empty={null}>
      {(files) => <FileList files={files} linked />}
    </PagedList>
  )
}
