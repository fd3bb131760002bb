import { useQuery } from '@tanstack/react-query'
import { useSearch } from '@tanstack/react-router'
import { FolderPlus, FolderSymlink, FolderX } from 'lucide-react'
import { useState } from 'react'
import { useSession } from '../../../api/useSession'
import { Button } from '../../../ui/Button'
import { Actions } from '../../../ui/Panel'
import { Loading } from '../../../ui/Spinner'
import { EmptyState, ErrorState } from '../../../ui/States'
import { useSpace } from '../useSpace'
import { AddSource } from './AddSource'
import { FolderPage } from './FolderPage'
import { sourcesQuery } from './queries'
import { SourceCards } from './SourceCards'
import { Unshown } from './Unshown'

export function FoldersPage() {
  const { space } = useSpace()
  const { isAdministrator } = useSession()
  const { source: id, folder = '.' } = useSearch({ strict: false })
  const { data: sources, error, refetch } = useQuery(sourcesQuery(space))
  const [adding, setAdding] = useState<'linked' | 'managed'>()
  if (!sources) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  if (id) {
    const source = sources.find((source) => source.id === id)
    return source ? (
      <FolderPage source={source} folder={folder} />
    ) : (
      <EmptyState icon={FolderX} title="This folder is not here" />
    )
  }
  const ways = isAdministrator && space === 'mine' && (
    <>
      <Button size="small" variant="primary" icon={FolderSymlink} onPress={() => setAdding('linked')}>
        Link a folder
      </Button>
      <Button size="small" icon={FolderPlus} onPress={() => setAdding('managed')}>
        Make a managed folder
      </Button>
    </>
  )
  return (
    <>
      {sources.length === 0 ? (
        <EmptyState icon={FolderPlus} title="No folders yet" action={ways}>
          {space === 'shared'
            ? 'The Shared Library gains one with the first photo that it accepts.'
            : ways
              ? 'Link the folder on the server where you keep your photos. Alcove only reads it.'
              : 'What you upload gets a folder here. An administrator can link one on the server for you.'}
        </EmptyState>
      ) : (
        <>
          {ways && <Actions>{ways}</Actions>}
          <SourceCards sources={sources} space={space} />
          <Unshown space={space} />
        </>
      )}
      {adding && <AddSource managed={adding === 'managed'} onClose={() => setAdding(undefined)} />}
    </>
  )
}
