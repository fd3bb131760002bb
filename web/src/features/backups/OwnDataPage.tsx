import { useMutation } from '@tanstack/react-query'
import { Download, PackageOpen, Upload } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { asBody, saveFrom } from '../../api/files'
import { serverUrl } from '../../api/urls'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { FormError } from '../../ui/Field'
import { FileButton } from '../../ui/FileButton'
import { Form } from '../../ui/Form'
import { formatCount } from '../../ui/format'
import { Note, Stack, Statement } from '../../ui/Panel'
import { useDocumentTitle } from '../../ui/useDocumentTitle'

export function OwnDataPage() {
  useDocumentTitle('Your data')
  const { session } = useSession()
  const [file, setFile] = useState<File>()
  const close = () => setFile(undefined)
  const download = useMutation({ mutationFn: () => saveFrom(serverUrl('stream/personal-export')) })
  const take = useChange(
    (chosen: File) =>
      unwrap(api.POST('/api/v1/personal-imports', asBody(chosen, 'application/octet-stream'))),
    { touches: [], inForm: true },
  )
  return (
    <Stack>
      <Statement
        icon={Download}
        title="Take your data with you"
        actions={
          <Button size="small" isPending={download.isPending} onPress={() => download.mutate()}>
            Download your export
          </Button>
        }
      >
        <Note>
          One file with your places, history, bookmarks, highlights, playlists and preferences. It holds no
          media, no password and no rights.
        </Note>
        <FormError error={download.error} />
      </Statement>
      <Statement
        icon={PackageOpen}
        title="Bring it from another Alcove"
        actions={
          <FileButton
            icon={Upload}
            accept={['.alcove-export']}
            isPending={take.isPending}
            onChoose={(chosen) => {
              take.reset()
              setFile(chosen)
            }}
          >
            Import an export
          </FileButton>
        }
      >
        <Note>Each entry joins its title when this server has it, now or later.</Note>
        <p role="status">
          {take.data && `${formatCount(take.data.entries, 'entry was', 'entries were')} imported.`}
        </p>
      </Statement>
      {file && (
        <Dialog title="Import this export?" onClose={close}>
          <Form action="Import" change={take} onCancel={close} onSubmit={() => take.submit(file, close)}>
            <p>
              What {file.name} holds will be added to {session?.profile.name}’s profile. Where both have
              something for a title, the later stays. An import cannot be undone.
            </p>
          </Form>
        </Dialog>
      )}
    </Stack>
  )
}
