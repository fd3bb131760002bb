import { useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { FilePlus, FolderInput, Unplug } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { Button } from '../../ui/Button'
import { Confirm } from '../../ui/Confirm'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { ChoiceField, FormError } from '../../ui/Field'
import { Section } from '../../ui/Page'
import { PagedList } from '../../ui/PagedList'
import { Fold, Note, Statement } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { DropAnywhere, UploadMenu, useSendTo } from '../../uploads/choosing'
import type { Destination } from '../../uploads/destination'
import { InterruptedUploads } from '../../uploads/Interrupted'
import { FolderBrowser, useFolderBrowser } from '../scan/FolderBrowser'
import picker from '../scan/FolderPicker.module.css'
import { Files } from './Files'
import styles from './Import.module.css'
import { type ImportFolder, importFilesQuery, importFolderQuery } from './queries'

export function ImportPage() {
  useDocumentTitle('Import')
  const { data: folder, error, refetch } = useQuery(importFolderQuery)
  const [choosing, setChoosing] = useState(false)
  if (!folder) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  return (
    <>
      {folder.path ? (
        <InUse folder={folder} onChange={() => setChoosing(true)} />
      ) : (
        <EmptyState
          icon={FolderInput}
          title="One folder for everything new"
          action={
            <Button variant="primary" onPress={() => setChoosing(true)}>
              Choose an Import folder
            </Button>
          }
        >
          Put a film, an album or a book in it, or upload one here. Alcove works out what it is, names it, and
          moves it into the right library.
        </EmptyState>
      )}
      {choosing && <ChooseFolder onClose={() => setChoosing(false)} />}
    </>
  )
}

function ChooseFolder({ onClose }: { onClose: () => void }) {
  const choose = useChange((path: string) => unwrap(api.PUT('/api/v1/import-folder', { body: { path } })), {
    inForm: true,
  })
  const browser = useFolderBrowser(choose.reset)
  return (
    <Dialog title="Choose the Import folder" onClose={onClose}>
      <div className={picker.picker}>
        <FolderBrowser {...browser} />
        <p className={picker.note}>
          <strong>Every film, song and book in it will be moved into your libraries,</strong> those that are
          there now too. It must lie outside every library.
        </p>
        <FormError error={choose.error} />
        <DialogActions>
          <Button variant="ghost" onPress={onClose}>
            Cancel
          </Button>
          <Button
            variant="primary"
            isDisabled={!browser.path.trim()}
            isPending={choose.isPending}
            onPress={() => choose.submit(browser.path.trim(), onClose)}
          >
            Import from this folder
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  )
}

function InUse({ folder, onChange }: { folder: ImportFolder; onChange: () => void }) {
  const [stopping, setStopping] = useState(false)
  const present = useInfiniteQuery(importFilesQuery('present'))
  const left = useInfiniteQuery(importFilesQuery('left'))
  return (
    <>
      <Section title="Import folder">
        <Statement
          icon={folder.trouble ? Unplug : FolderInput}
          title={folder.path}
          level={3}
          actions={
            <>
              <Button size="small" onPress={onChange}>
                Change…
              </Button>
              <Button size="small" variant="ghost" onPress={() => setStopping(true)}>
                Stop using it…
              </Button>
            </>
          }
        >
          <Note warning={Boolean(folder.trouble)}>
            {folder.trouble || 'What is put here is named, and moved into its library, once it is whole.'}
          </Note>
          <Routes folder={folder} />
        </Statement>
        {!folder.trouble && <Uploading folder={folder} />}
      </Section>
      <Section title="In the folder">
        <PagedList query={present} empty={<Note>Nothing is waiting.</Note>}>
          {(files) => <Files label="Files in the Import folder" files={files} libraries={folder.libraries} />}
        </PagedList>
      </Section>
      <Section title="Imported lately">
        <PagedList query={left} empty={<Note>Nothing in the last 30 days.</Note>}>
          {(files) => <Files label="Imported files" files={files} libraries={folder.libraries} />}
        </PagedList>
      </Section>
      {stopping && (
        <Confirm
          title="Stop using the Import folder?"
          action="Stop using it"
          send={() => unwrap(api.DELETE('/api/v1/import-folder'))}
          onClose={() => setStopping(false)}
        >
          <p>The files in {folder.path} stay where they are. Unfinished uploads are deleted.</p>
        </Confirm>
      )}
    </>
  )
}

function Routes({ folder: { sub_folders, libraries } }: { folder: ImportFolder }) {
  const routes = sub_folders.map(({ name, library_id }) => ({
    name,
    destination: libraries.find(({ id }) => id === library_id)?.destination,
  }))
  const advice = (
    <>
      Files can only go to a managed folder. Make one managed under{' '}
      <Link to="/settings/organise" className={styles.link}>
        Organise
      </Link>
      .
    </>
  )
  if (!libraries.some(({ destination }) => destination)) return <Note warning>{advice}</Note>
  return (
    <Fold title="Where files go">
      <dl className={styles.routes}>
        {routes.map(({ name, destination }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{destination ?? 'Nowhere yet, so they wait'}</dd>
          </div>
        ))}
      </dl>
      {routes.some(({ destination }) => !destination) && <Note>{advice}</Note>}
    </Fold>
  )
}

function Uploading({ folder }: { folder: ImportFolder }) {
  const [libraryId, setLibraryId] = useState('')
  const to: Destination = {
    route: '/api/v1/import-folder/uploads',
    name: 'the Import folder',
    metadata: libraryId ? { libraryId } : undefined,
  }
  const upload = useSendTo(to)
  return (
    <>
      <div className={styles.uploading}>
        <ChoiceField
          label="Uploads go to"
          value={libraryId}
          options={[
            { id: '', name: 'Whichever library suits' },
            ...folder.libraries.filter((l) => l.destination),
          ]}
          onChange={setLibraryId}
        />
        <UploadMenu name="Upload" verb="upload" icon={FilePlus} what="Files" upload={upload} />
      </div>
      <DropAnywhere into={to.name} onDrop={upload} />
      <InterruptedUploads to={to} upload={upload} />
    </>
  )
}
