import { Upload } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { asBody } from '../../api/files'
import type { Schemas, WorkDetail } from '../../api/types'
import { useChange } from '../../api/useChange'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field, FormError } from '../../ui/Field'
import { FileButton } from '../../ui/FileButton'
import { Form } from '../../ui/Form'
import { ListField } from '../../ui/ListField'
import { Actions } from '../../ui/Panel'
import styles from './Vault.module.css'
import type { VaultTitle } from './words'

export interface TitleDialogProps {
  work: WorkDetail
  title: VaultTitle
  onClose: () => void
}

const typed = (names: { name: string }[]) => [...names.map(({ name }) => name), '']

export function EditDialog({ work, title, onClose }: TitleDialogProps) {
  const params = { path: { id: work.id } }
  const shown = {
    title: work.title,
    description: work.description ?? '',
    release_date: title.release_date || String(work.year ?? ''),
    studios: typed(title.studios),
    performers: typed(title.performers),
    tags: typed(title.tags),
  }
  // Only what has been touched is sent, so the rest goes on following the file and the server.
  const [edits, setEdits] = useState<Schemas['VaultEdit']>({})
  const bind = <Name extends keyof typeof shown>(name: Name) => ({
    value: { ...shown, ...edits }[name],
    onChange: (value: (typeof shown)[Name]) => setEdits({ ...edits, [name]: value }),
  })
  const save = useChange(() => unwrap(api.PATCH('/api/v1/vault/titles/{id}', { params, body: edits })), {
    inForm: true,
  })
  const cover = useChange(
    (file: File | undefined) =>
      file
        ? unwrap(
            api.PUT('/api/v1/vault/titles/{id}/cover', {
              params,
              ...asBody(file, 'application/octet-stream'),
            }),
          )
        : unwrap(api.DELETE('/api/v1/vault/titles/{id}/cover', { params })),
    { inForm: true },
  )
  return (
    <Dialog title="Edit" wide onClose={onClose}>
      <Form action="Save" change={save} onCancel={onClose} onSubmit={() => save.submit(undefined, onClose)}>
        <Field label="Title" isRequired autoComplete="off" maxLength={500} {...bind('title')} />
        <Field label="Date" placeholder="2020-05-17" autoComplete="off" {...bind('release_date')} />
        <Field label="Description" rows={3} autoComplete="off" {...bind('description')} />
        <ListField label="Performers" {...bind('performers')} />
        <ListField label="Studio" {...bind('studios')} />
        <ListField label="Tags" {...bind('tags')} />
        <Actions>
          <Artwork
            key={work.artwork_id}
            id={work.artwork_id}
            shape={shapeOf(work.type)}
            className={styles.cover}
          />
          <FileButton icon={Upload} accept={['image/*']} isPending={cover.isPending} onChoose={cover.mutate}>
            Upload a cover
          </FileButton>
          {title.cover_id && (
            <Button size="small" variant="ghost" onPress={() => cover.mutate(undefined)}>
              Delete this cover
            </Button>
          )}
        </Actions>
        <FormError error={cover.error} />
      </Form>
    </Dialog>
  )
}
