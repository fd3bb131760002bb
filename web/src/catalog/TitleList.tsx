import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Work } from '../api/types'
import { useChange } from '../api/useChange'
import { Artwork, shapeOf } from '../ui/Artwork'
import { IconButton } from '../ui/Button'
import { Dialog } from '../ui/Dialog'
import { Remark } from '../ui/Entries'
import { FormError } from '../ui/Field'
import { Form } from '../ui/Form'
import { Loading } from '../ui/Spinner'
import { Caption } from './Cards'
import { TitlePicker } from './TitlePicker'
import styles from './TitlePicker.module.css'
import { formatAndYear, titleAndFormat } from './words'

/** A list item: a title, and what can be done with it. */
export function TitleRow({
  work,
  note = formatAndYear(work),
  children,
}: {
  work: Work
  note?: string
  children: ReactNode
}) {
  return (
    <li className={styles.row}>
      <Artwork id={work.artwork_id} shape={shapeOf(work.type)} size="tiny" className={styles.thumb} />
      <Caption title={work.title} note={note} />
      {children}
    </li>
  )
}

/** Titles picked by hand, with a way to pick more. */
export function TitleList({ works, onChange }: { works: Work[]; onChange: (works: Work[]) => void }) {
  return (
    <>
      <TitlePicker
        label="Add a title"
        accept={(found) => !works.some(({ id }) => id === found.id)}
        onPick={(work) => onChange([work, ...works])}
      />
      {works.length > 0 && (
        <ul aria-label="Chosen titles" className={styles.chosen}>
          {works.map((work) => (
            <TitleRow key={work.id} work={work}>
              <IconButton
                icon={X}
                size="small"
                label={`Take out ${titleAndFormat(work)}`}
                onPress={() => onChange(works.filter((other) => other !== work))}
              />
            </TitleRow>
          ))}
        </ul>
      )}
    </>
  )
}

interface DialogProps {
  title: string
  remark: string
  held: { data: Work[] | undefined; error: unknown }
  save: (change: { add: string[]; remove: string[] }) => Promise<unknown>
  onClose: () => void
}

export function TitleListDialog({ title, remark, held, save, onClose }: DialogProps) {
  // Kept from the first change, so that what someone else adds meanwhile is not taken for removed.
  const [edit, setEdit] = useState<{ before: Work[]; after: Work[] }>()
  const change = useChange(save, { inForm: true })
  const { data } = held
  const missingFrom = (list: Work[], works: Work[]) =>
    works.map(({ id }) => id).filter((id) => !list.some((work) => work.id === id))
  function submit() {
    if (!edit) return onClose()
    const { before, after } = edit
    change.mutate(
      { add: missingFrom(before, after), remove: missingFrom(after, before) },
      { onSuccess: onClose },
    )
  }
  return (
    <Dialog title={title} onClose={onClose}>
      {!data && (held.error ? <FormError error={held.error} /> : <Loading />)}
      {data && (
        <Form action="Save" change={change} onCancel={onClose} onSubmit={submit}>
          <Remark>{remark}</Remark>
          <TitleList
            works={edit?.after ?? data}
            onChange={(after) => setEdit({ before: edit?.before ?? data, after })}
          />
        </Form>
      )}
    </Dialog>
  )
}
