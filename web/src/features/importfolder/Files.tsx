import {
  CircleCheck,
  CircleHelp,
  CircleSlash,
  Clock,
  CopyCheck,
  FileWarning,
  FolderInput,
  FolderX,
  type LucideIcon,
} from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { Dialog } from '../../ui/Dialog'
import { Form } from '../../ui/Form'
import { formatAgo, formatBytes, formatCount, joinFacts } from '../../ui/format'
import { Options } from '../../ui/Options'
import { Actions, Note } from '../../ui/Panel'
import list from '../scan/Settings.module.css'
import { kindNames, splitPath } from '../scan/words'
import { type Group, groupFiles } from './groups'
import styles from './Import.module.css'
import type { ImportFile, ImportFolder } from './queries'

type Libraries = ImportFolder['libraries']

const looks: Record<ImportFile['state'], { icon: LucideIcon; words: string; tone?: string }> = {
  arriving: { icon: Clock, words: 'Arriving' },
  ready: { icon: Clock, words: 'Next in line' },
  undecided: { icon: CircleHelp, words: 'Needs your choice' },
  no_destination: { icon: FolderX, words: 'Nowhere to go' },
  ignored: { icon: CircleSlash, words: 'Left alone', tone: styles.quiet },
  moving: { icon: FolderInput, words: 'Being moved' },
  failed: { icon: FileWarning, words: 'Not imported', tone: list.warning },
  imported: { icon: CircleCheck, words: 'Imported', tone: list.good },
  duplicate: { icon: CopyCheck, words: 'Already there', tone: list.good },
}

export function Files({
  label,
  files,
  libraries,
}: {
  label: string
  files: ImportFile[]
  libraries: Libraries
}) {
  const [choosing, setChoosing] = useState<ImportFile[]>()
  return (
    <>
      <ul aria-label={label} className={classes(list.card, list.list)}>
        {groupFiles(files).map((group) => (
          <Row key={group.first.id} group={group} onChoose={setChoosing} />
        ))}
      </ul>
      {choosing && (
        <ChooseLibrary files={choosing} libraries={libraries} onClose={() => setChoosing(undefined)} />
      )}
    </>
  )
}

function Row({
  group: { name, first, files },
  onChoose,
}: {
  group: Group
  onChoose: (files: ImportFile[]) => void
}) {
  const { icon: Icon, words, tone } = looks[first.state]
  const retry = useChange(() =>
    unwrap(api.POST('/api/v1/import-folder/retries', { body: { file_ids: files.map(({ id }) => id) } })),
  )
  const hasLeft = first.state === 'imported' || first.state === 'duplicate'
  const canChoose = first.state === 'undecided' || first.state === 'no_destination'
  const several = files.length > 1
  const guessed = files.find(({ guessed_kind }) => guessed_kind)?.guessed_kind
  return (
    <li className={list.row}>
      <span className={classes(list.emblem, tone)}>
        <Icon />
      </span>
      <div className={list.lines}>
        <h3 dir="auto">{name}</h3>
        <small>
          {joinFacts(
            words,
            several && formatCount(files.length, 'file'),
            formatBytes(files.reduce((sum, file) => sum + file.size_bytes, 0)),
            hasLeft && formatAgo(first.updated_at),
          )}
        </small>
        {first.reason && <p>{first.reason}</p>}
        {guessed && <small>Local AI’s guess: {kindNames[guessed]}</small>}
        {!several && first.destination && <small>{first.destination}</small>}
        {several && (
          <details className={styles.each}>
            <summary>Each file</summary>
            <ul>
              {files.map((file) => (
                <li key={file.id}>
                  <div className={list.lines}>
                    <span dir="auto">{file.path.slice(name.length + 1)}</span>
                    {file.destination && <small>{file.destination}</small>}
                  </div>
                  {canChoose && file.kind && (
                    <Button
                      size="small"
                      variant="ghost"
                      aria-label={`Choose for ${file.path}`}
                      onPress={() => onChoose([file])}
                    >
                      Choose…
                    </Button>
                  )}
                </li>
              ))}
            </ul>
          </details>
        )}
        {(canChoose || first.state === 'failed') && (
          <div className={list.option}>
            <Actions>
              {canChoose ? (
                <Button size="small" onPress={() => onChoose(files)}>
                  Choose a library…
                </Button>
              ) : (
                <Button size="small" isPending={retry.isPending} onPress={() => retry.mutate()}>
                  Try again
                </Button>
              )}
            </Actions>
          </div>
        )}
      </div>
    </li>
  )
}

function ChooseLibrary({
  files,
  libraries,
  onClose,
}: {
  files: ImportFile[]
  libraries: Libraries
  onClose: () => void
}) {
  const lead = files.find(({ area }) => area)
  const fitting = libraries.filter(({ area, destination }) => destination && area === lead?.area)
  const [libraryId, setLibraryId] = useState(
    (fitting.find(({ kind }) => kind === (lead?.guessed_kind ?? lead?.kind)) ?? fitting[0])?.id,
  )
  const choose = useChange(
    (library_id: string) =>
      unwrap(
        api.POST('/api/v1/import-folder/choices', {
          body: { library_id, file_ids: files.map(({ id }) => id) },
        }),
      ),
    { inForm: true },
  )
  const what = files.length > 1 ? formatCount(files.length, 'file') : splitPath(`/${files[0]?.path}`).name
  return (
    <Dialog title="Choose a library" onClose={onClose}>
      {libraryId ? (
        <Form
          action="Import"
          change={choose}
          onCancel={onClose}
          onSubmit={() => choose.submit(libraryId, onClose)}
        >
          <Note>Where should {what} go?</Note>
          <Options
            label="Library"
            value={libraryId}
            onChange={setLibraryId}
            options={fitting.map(({ id, name, kind, destination }) => ({
              id,
              name,
              hint: joinFacts(kindNames[kind] !== name && kindNames[kind], destination),
            }))}
          />
        </Form>
      ) : (
        <Note>No library that could hold {what} has a managed folder. Make one managed under Organise.</Note>
      )}
    </Dialog>
  )
}
