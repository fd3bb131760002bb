import { useQuery } from '@tanstack/react-query'
import { Link, Navigate } from '@tanstack/react-router'
import { Folder, FolderPlus } from 'lucide-react'
import { useState } from 'react'
import { useSession } from '../../api/useSession'
import { Button, buttonClass } from '../../ui/Button'
import { DialogActions } from '../../ui/Dialog'
import { FormError } from '../../ui/Field'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Welcome } from '../../ui/Welcome'
import { LookupSwitch } from '../identify/LookupSwitch'
import { lookupsQuery } from '../identify/queries'
import { sourcesQuery } from '../photos/folders/queries'
import { FolderPicker } from './FolderPicker'
import { foldersQuery } from './queries'
import { ScanProgress } from './ScanProgress'
import styles from './Settings.module.css'

/** The second step of setup. Folders given on the command line are already here. */
export function SetupFoldersPage() {
  const { isAdministrator } = useSession()
  const { data: shelved, error, refetch } = useQuery({ ...foldersQuery, enabled: isAdministrator })
  const personal = useQuery({ ...sourcesQuery('mine'), enabled: isAdministrator })
  const folders = shelved &&
    !personal.isPending && [...shelved, ...(personal.data?.filter(({ managed }) => !managed) ?? [])]
  const lookups = useQuery({ ...lookupsQuery, enabled: isAdministrator })
  const [addingAnother, setAddingAnother] = useState(false)
  if (!isAdministrator) return <Navigate to="/" replace />

  if (!folders) {
    return <main>{error ? <ErrorState error={error} level={1} onRetry={refetch} /> : <Loading />}</main>
  }
  if (folders.length === 0 || addingAnother) {
    const cancel = addingAnother ? (
      <Button variant="ghost" onPress={() => setAddingAnother(false)}>
        Cancel
      </Button>
    ) : (
      <Link to="/" className={buttonClass({ variant: 'ghost' })}>
        Skip for now
      </Link>
    )
    return (
      <Welcome
        wide
        step="Step 2 of 2"
        title="Add your folders"
        lead="Where do you keep your films, music, books and photos?"
      >
        <FolderPicker onAdded={() => setAddingAnother(false)} cancel={cancel} />
      </Welcome>
    )
  }
  return (
    <Welcome
      wide
      step="Step 2 of 2"
      title="Filling your shelves"
      lead="There is no need to wait: titles appear as they are found."
    >
      <ScanProgress />
      <ul aria-label="Folders" className={styles.added}>
        {folders.map((folder) => (
          <li key={folder.id}>
            <Folder size={17} />
            {folder.path}
          </li>
        ))}
      </ul>
      {lookups.data ? <LookupSwitch lookups={lookups.data} /> : <FormError error={lookups.error} />}
      <DialogActions>
        <Button icon={FolderPlus} onPress={() => setAddingAnother(true)}>
          Add another folder
        </Button>
        <Link to={shelved?.length ? '/' : '/view'} className={buttonClass({ variant: 'primary' })}>
          Go to your library
        </Link>
      </DialogActions>
    </Welcome>
  )
}
