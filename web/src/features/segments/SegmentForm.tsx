import { useState } from 'react'
import { partAt, type Timeline } from '../../playback/timeline'
import { ChoiceField, Field } from '../../ui/Field'
import { Beside, Form } from '../../ui/Form'
import { formatClock, parseClock } from '../../ui/format'
import { useSave } from './queries'
import { type Stretch, timeInFile } from './stretches'
import { kinds, kindWords } from './words'

interface Props {
  timeline: Timeline
  duration: number
  /** A segment to correct, or the time on the title's clock at which a new one starts. */
  subject: Stretch | number
  onDone: () => void
}

const options = kinds.map((id) => ({ id, name: kindWords[id].name }))
const isClock = (text: string) =>
  text.trim() === '' || parseClock(text) !== undefined ? null : 'Write it as 12:30 or 1:02:30.'

export function SegmentForm({ timeline, duration, subject, onDone }: Props) {
  const old = typeof subject === 'object' ? subject : undefined
  const from = typeof subject === 'object' ? subject.from : subject
  const isLate = from > duration * 0.75
  const to = old?.to ?? (isLate ? duration : undefined)
  const [kind, setKind] = useState(old?.segment.kind ?? (isLate ? 'credits' : 'intro'))
  const save = useSave({ inForm: true })
  /** A time that was left alone keeps the fraction that its field does not show. */
  const timeOf = (text: string, was: number | undefined) =>
    was !== undefined && text === formatClock(was) ? was : (parseClock(text) ?? 0)

  function submit(value: (name: string) => string) {
    const [start, end] = [timeOf(value('from'), from), timeOf(value('to'), to)]
    const part = old?.part ?? partAt(timeline, start)
    if (!part) return
    const body = {
      kind,
      start_seconds: Math.max(0, timeInFile(part, start)),
      end_seconds: Math.max(0, timeInFile(part, end)),
    }
    save.submit({ id: old?.segment.id, file: part.file.id, body }, onDone)
  }

  return (
    <Form action="Save" change={save} onCancel={onDone} onSubmit={submit}>
      <ChoiceField label="What it is" value={kind} options={options} onChange={setKind} />
      <Beside>
        <Field label="From" name="from" isRequired validate={isClock} defaultValue={formatClock(from)} />
        <Field
          label="Until"
          name="to"
          isRequired
          autoFocus
          validate={isClock}
          defaultValue={to === undefined ? '' : formatClock(to)}
        />
      </Beside>
    </Form>
  )
}
