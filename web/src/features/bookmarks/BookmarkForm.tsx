import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import { keys } from '../../api/keys'
import type { Bookmark } from '../../api/types'
import { useChange } from '../../api/useChange'
import { useSession } from '../../api/useSession'
import { Field } from '../../ui/Field'
import { Beside, Form } from '../../ui/Form'
import { formatClock, parseClock } from '../../ui/format'
import { Switch } from '../../ui/Switch'
import { type Marked, offsetOf } from './queries'

interface Props {
  marked: Marked
  /** A bookmark to change, or the time on the title's clock for a new one. */
  subject: Bookmark | number
  onDone: () => void
}

const isClock = (text: string) =>
  text.trim() === '' || parseClock(text) !== undefined ? null : 'Write it as 12:30 or 1:02:30.'

export function BookmarkForm({ marked, subject, onDone }: Props) {
  const { isAdministrator } = useSession()
  const old = typeof subject === 'object' ? subject : undefined
  const offset = offsetOf(marked)
  const start = typeof subject === 'object' ? subject.position_seconds : subject + offset
  const [global, setGlobal] = useState(old?.global ?? false)
  const clockOf = (seconds: number | undefined) =>
    seconds === undefined ? '' : formatClock(seconds - offset)
  /** A time that was left alone keeps the fraction that its field does not show. */
  const timeOf = (text: string, was: number | undefined) =>
    text === clockOf(was) ? was : text ? (parseClock(text) ?? 0) + offset : undefined

  const save = useChange(
    (value: (name: string) => string) => {
      const body = {
        position_seconds: timeOf(value('from'), start) ?? start,
        end_seconds: timeOf(value('to'), old?.end_seconds),
        note: value('note'),
        description: value('description'),
        global,
      }
      return unwrap(
        old
          ? api.PUT('/api/v1/bookmarks/{id}', { params: { path: { id: old.id } }, body })
          : api.POST('/api/v1/works/{id}/bookmarks', {
              params: { path: { id: marked.workId } },
              body: { ...body, file_id: marked.file.id },
            }),
      )
    },
    { touches: keys.bookmarks(marked.workId), inForm: true },
  )

  return (
    <Form
      action="Save"
      change={save}
      onCancel={onDone}
      onSubmit={(value) => save.mutate(value, { onSuccess: onDone })}
    >
      <Field label="Note" name="note" maxLength={200} defaultValue={old?.note} autoFocus />
      <Beside>
        <Field label="At" name="from" isRequired validate={isClock} defaultValue={clockOf(start)} />
        <Field
          label="Until"
          name="to"
          hint="For a scene"
          validate={isClock}
          defaultValue={clockOf(old?.end_seconds)}
        />
      </Beside>
      <Field
        label="Description"
        name="description"
        rows={3}
        maxLength={4000}
        defaultValue={old?.description}
      />
      {isAdministrator && (
        <Switch isSelected={global} onChange={setGlobal} hint="Everyone who can see this title sees it.">
          For everyone
        </Switch>
      )}
    </Form>
  )
}
