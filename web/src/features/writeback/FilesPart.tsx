import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Tags } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { Button, buttonClass } from '../../ui/Button'
import { formatCount } from '../../ui/format'
import { Note, Stack, Statement } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { FileList } from './FileList'
import { titleQuery, writeBackKey } from './queries'
import { headline } from './words'

/** The part of a title's editor that tells whether its corrections are in its files. */
export function FilesPart({ workId: id }: { workId: string }) {
  const { isAdministrator } = useSession()
  const { data, error, refetch } = useQuery(titleQuery(id))
  const writeNow = useChange(
    () => unwrap(api.POST('/api/v1/works/{id}/write-back', { params: { path: { id } } })),
    {
      touches: writeBackKey,
    },
  )
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  const { enabled, counts, files, read_only_files: readOnly } = data
  const writes = enabled && (files.length > 0 || readOnly === 0)

  return (
    <Stack>
      <Statement
        icon={Tags}
        title={writes ? headline(counts) : 'Corrections stay in Alcove'}
        actions={
          isAdministrator && (
            <>
              {writes && files.length > 0 && (
                <Button size="small" isPending={writeNow.isPending} onPress={() => writeNow.mutate()}>
                  Write now
                </Button>
              )}
              <Link to="/settings/write-back" className={buttonClass({ size: 'small', variant: 'ghost' })}>
                Write-back settings
              </Link>
            </>
          )
        }
      >
        <Note>
          {!enabled
            ? 'Write-back is off for its library, so its files keep the tags that they came with.'
            : readOnly > 0
              ? `${formatCount(readOnly, 'file is', 'files are')} in a read-only folder, where nothing is changed.`
              : 'Edits, and what lookups find, go into its files’ tags at the next run.'}
        </Note>
      </Statement>
      {files.length > 0 && <FileList files={files} />}
    </Stack>
  )
}
