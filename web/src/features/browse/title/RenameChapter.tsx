import { api, unwrap } from '../../../api/client'
import type { Chapter } from '../../../api/types'
import { useChange } from '../../../api/useChange'
import { Button } from '../../../ui/Button'
import { Dialog } from '../../../ui/Dialog'
import { Field } from '../../../ui/Field'
import { Form } from '../../../ui/Form'

export function RenameChapter({ chapter, onClose }: { chapter: Chapter; onClose: () => void }) {
  const params = { path: { id: chapter.file_id, index: chapter.index } }
  const change = useChange(
    (title: string) => unwrap(api.PUT('/api/v1/files/{id}/chapters/{index}', { params, body: { title } })),
    { inForm: true },
  )
  const rename = (title: string) => change.mutate(title, { onSuccess: onClose })
  return (
    <Dialog title="Rename the chapter" onClose={onClose}>
      <Form
        action="Rename"
        change={change}
        onCancel={onClose}
        onSubmit={(value) => rename(value('title'))}
        extra={chapter.renamed && <Button onPress={() => rename('')}>Use the file’s</Button>}
      >
        <Field
          label="Title"
          name="title"
          hint="Everyone sees it. The file is not changed."
          isRequired
          maxLength={200}
          defaultValue={chapter.title}
          autoFocus
        />
      </Form>
    </Dialog>
  )
}
