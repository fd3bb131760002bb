import { useMutation, useQuery } from '@tanstack/react-query'
import { FolderPlus, RefreshCw } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { librariesQuery } from '../../api/queries'
import { useSession } from '../../api/useSession'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Page, Section } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useReportError } from '../../ui/Toasts'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { AdministratorsOnly } from './AdministratorsOnly'
import { FolderPicker } from './FolderPicker'
import { Libraries } from './Libraries'
import { foldersQuery, useRefresh } from './queries'
import { ScanProgress } from './ScanProgress'
import styles from './Settings.module.css'
import { Duplicates, Problems, Tools } from './Upkeep'

export function SettingsPage() {
  useDocumentTitle('Settings')
  const { session, isAdministrator } = useSession()
  if (!isAdministrator) return <AdministratorsOnly />
  return (
    <div className={styles.column}>
      <Page title="Settings">
        <LibrarySettings />
        <Problems />
        <Duplicates />
        <Tools />
        <p className={styles.quiet}>Alcove {session?.version}</p>
      </Page>
    </div>
  )
}

function LibrarySettings() {
  const [adding, setAdding] = useState(false)
  const libraries = useQuery(librariesQuery)
  const folders = useQuery(foldersQuery)
  const refresh = useRefresh()
  const scan = useMutation({
    mutationFn: (folderId: string | undefined) =>
      unwrap(api.POST('/api/v1/scan', { body: { folder_id: folderId } })),
    onSuccess: refresh,
    onError: useReportError(),
  })
  const close = () => setAdding(false)

  if (!libraries.data || !folders.data) {
    const error = libraries.error ?? folders.error
    return error ? <ErrorState error={error} onRetry={refresh} /> : <Loading />
  }
  return (
    <>
      {folders.data.length > 0 && (
        <ScanProgress
          action={
            <Button
              size="small"
              icon={RefreshCw}
              isPending={scan.isPending}
              onPress={() => scan.mutate(undefined)}
            >
              Scan now
            </Button>
          }
        />
      )}
      <Section
        title="Libraries"
        aside={
          <Button variant="primary" size="small" icon={FolderPlus} onPress={() => setAdding(true)}>
            Add a folder
          </Button>
        }
      >
        {folders.data.length === 0 ? (
          <EmptyState icon={FolderPlus} title="No folders yet">
            Add the folders where you keep your films, music and books.
          </EmptyState>
        ) : (
          <Libraries libraries={libraries.data} folders={folders.data} onScan={scan.mutate} />
        )}
      </Section>
      <Dialog title="Add a folder" wide isOpen={adding} onClose={close}>
        <FolderPicker
          onAdded={close}
          cancel={
            <Button variant="ghost" onPress={close}>
              Cancel
            </Button>
          }
        />
      </Dialog>
    </>
  )
}
