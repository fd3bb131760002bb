import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { Form } from 'react-aria-components'
import { api, unwrap } from '../../api/client'
import type { Folder, Library } from '../../api/types'
import { Button } from '../../ui/Button'
import { Dialog, DialogActions } from '../../ui/Dialog'
import { Field, FormError } from '../../ui/Field'
import { formatCount } from '../../ui/format'
import { useRefresh } from './queries'
import styles from './Settings.module.css'

export function RenameLibraryDialog({ library, onClose }: { library: Library; onClose: () => void }) {
  const [name, setName] = useState(library.name)
  const refresh = useRefresh()
  const rename = useMutation({
    mutationFn: () =>
      unwrap(
        api.PATCH('/api/v1/libraries/{id}', {
          params: { path: { id: library.id } },
          body: { name: name.trim() },
        }),
      ),
    onSuccess: () => refresh().then(onClose),
  })
  return (
    <Dialog title="Rename library" onClose={onClose}>
      <Form
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault()
          rename.mutate()
        }}
      >
        <Field label="Name" value={name} onChange={setName} isRequired autoFocus maxLength={100} />
        <FormError error={rename.error} />
        <DialogActions>
          <Button variant="ghost" onPress={onClose}>
            Cancel
          </Button>
          <Button type="submit" variant="primary" isPending={rename.isPending}>
            Rename
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  )
}

export function RemoveFolderDialog({ folder, onClose }: { folder: Folder; onClose: () => void }) {
  const refresh = useRefresh()
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE('/api/v1/folders/{id}', { params: { path: { id: folder.id } } })),
    onSuccess: () => refresh().then(onClose),
  })
  return (
    <Dialog title="Remove this folder?" role="alertdialog" onClose={onClose}>
      <p className={styles.path}>{folder.path}</p>
      <p>
        The titles from its {formatCount(folder.file_count, 'file')} leave Alcove, along with everyone’s
        progress on them. Adding the folder again brings the titles back, but not the progress.
      </p>
      <p>
        <strong>No file is touched.</strong> Everything stays on the drive as it is.
      </p>
      <FormError error={remove.error} />
      <DialogActions>
        <Button variant="ghost" autoFocus onPress={onClose}>
          Keep folder
        </Button>
        <Button variant="danger" isPending={remove.isPending} onPress={() => remove.mutate()}>
          Remove folder
        </Button>
      </DialogActions>
    </Dialog>
  )
}
