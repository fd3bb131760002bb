import { useMutation, useQuery } from '@tanstack/react-query'
import { FolderPlus, RefreshCw } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { librariesQuery } from '../../api/queries'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Section } from '../../ui/Page'
import { Loading } from '../../ui/Spinner'
import { EmptyState, ErrorState } from '../../ui/States'
import { useReportError } from '../../ui/Toasts'
import { useDocumentTitle } from '../../ui/useDocumentTitle'
import { sourcesQuery } from '../photos/folders/queries'
import { SourceCards } from '../photos/folders/SourceCards'
import { FolderPicker } from './FolderPicker'
import { Libraries } from './Libraries'
import { foldersQuery, useRefresh } from './queries'
import { ScanProgress } from './ScanProgress'

export function LibrarySettings() {
  useDocumentTitle('Settings')
  const [adding, setAdding] = useState(false)
  const libraries = useQuery(librariesQuery)
  const folders = useQuery(foldersQuery)
  const personal = useQuery(sourcesQuery('mine')).data ?? []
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
          offlineCount={folders.data.filter(({ offline }) => offline).length}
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
        {folders.data.length > 0 ? (
          <Libraries libraries={libraries.data} folders={folders.data} onScan={scan.mutate} />
        ) : personal.length > 0 ? (
          <p>None yet. Add the folders where you keep your films, music and books.</p>
        ) : (
          <EmptyState icon={FolderPlus} title="No folders yet">
            Add the folders where you keep your films, music, books and photos.
          </EmptyState>
        )}
      </Section>
      {personal.length > 0 && (
        <Section title="Your folders in View">
          <SourceCards sources={personal} space="mine" />
        </Section>
      )}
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
