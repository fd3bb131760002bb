import { useMutation, useQuery } from '@tanstack/react-query'
import { Download, Trash2, Upload } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { hasStatus } from '../../api/errors'
import { asBody, saveFrom } from '../../api/files'
import { keys } from '../../api/keys'
import { allPages } from '../../api/queries'
import { serverUrl } from '../../api/urls'
import { useChange } from '../../api/useChange'
import { Button, IconButton } from '../../ui/Button'
import { Remark } from '../../ui/Entries'
import { Field, FormError } from '../../ui/Field'
import { FileButton } from '../../ui/FileButton'
import { Beside, Form } from '../../ui/Form'
import { formatCount, joinFacts } from '../../ui/format'
import { Switch } from '../../ui/Switch'
import styles from './Packs.module.css'
import type { Marked } from './queries'

/** The packs that have been added to a title, and the ways in and out. */
export function Packs({ marked, onExport }: { marked: Marked; onExport: (() => void) | undefined }) {
  const path = { id: marked.workId }
  const touches = keys.bookmarks(marked.workId)
  const { data: packs = [] } = useQuery({
    queryKey: [...touches, 'packs'],
    queryFn: ({ signal }) =>
      allPages((query) =>
        unwrap(api.GET('/api/v1/works/{id}/bookmark-packs', { params: { path, query }, signal })),
      ),
  })
  const add = useChange(
    ({ file, anyway }: { file: File; anyway?: boolean }) =>
      unwrap(
        api.POST('/api/v1/works/{id}/bookmark-packs', {
          params: { path, query: { file: marked.file.id, anyway } },
          ...asBody(file, 'application/zip'),
        }),
      ),
    { touches, inForm: true },
  )
  const show = useChange(
    ({ id, enabled }: { id: string; enabled: boolean }) =>
      unwrap(api.PATCH('/api/v1/bookmark-packs/{id}', { params: { path: { id } }, body: { enabled } })),
    { touches },
  )
  const remove = useChange(
    (id: string) => unwrap(api.DELETE('/api/v1/bookmark-packs/{id}', { params: { path: { id } } })),
    { touches },
  )

  return (
    <div className={styles.packs}>
      {packs.map(({ id, name, author, count, aligned, enabled }) => (
        <div key={id} className={styles.pack}>
          <Switch
            isSelected={enabled}
            onChange={(enabled) => show.mutate({ id, enabled })}
            hint={joinFacts(author, formatCount(count, 'bookmark'), aligned && 'fitted from another cut')}
          >
            {name}
          </Switch>
          <IconButton
            icon={Trash2}
            size="small"
            label={`Remove ${name} and its bookmarks`}
            onPress={() => remove.mutate(id)}
          />
        </div>
      ))}
      {add.data && add.data.left_out > 0 && (
        <Remark>
          {formatCount(add.data.left_out, 'bookmark has', 'bookmarks have')} no place in this cut.
        </Remark>
      )}
      <FormError error={add.error} />
      <Beside>
        {hasStatus(add.error, 409) && add.variables && (
          <Button
            size="small"
            variant="primary"
            onPress={() => add.variables && add.mutate({ ...add.variables, anyway: true })}
          >
            It is: add the pack
          </Button>
        )}
        <FileButton
          icon={Upload}
          accept={['.zip']}
          isPending={add.isPending}
          onChoose={(file) => add.mutate({ file })}
        >
          Add a pack
        </FileButton>
        {onExport && (
          <Button size="small" icon={Download} onPress={onExport}>
            Save as a pack
          </Button>
        )}
      </Beside>
    </div>
  )
}

export function ExportForm({ marked, onDone }: { marked: Marked; onDone: () => void }) {
  const save = useMutation({
    mutationFn: (value: (name: string) => string) => {
      const query = new URLSearchParams({
        file: marked.file.id,
        name: value('name'),
        author: value('author'),
      })
      return saveFrom(serverUrl(`stream/works/${marked.workId}/bookmark-pack?${query}`))
    },
    onSuccess: onDone,
  })
  return (
    <Form action="Save" change={save} onCancel={onDone} onSubmit={save.mutate}>
      <Remark>
        A pack holds these bookmarks and their notes, for someone with their own copy. It names no file.
      </Remark>
      <Field
        label="Name of the pack"
        name="name"
        isRequired
        maxLength={200}
        defaultValue="Bookmarks"
        autoFocus
      />
      <Field label="Made by" name="author" maxLength={200} hint="Leave it empty to name nobody." />
    </Form>
  )
}
