import { useState } from 'react'
import { ChoiceField, Field } from '../../../ui/Field'
import { Beside, Form } from '../../../ui/Form'
import { Options } from '../../../ui/Options'
import { Note } from '../../../ui/Panel'
import { clockName, clockOf, offsetName, offsetOf, shiftClock } from '../dates'
import type { EditForm, ItemChange } from './useItemChange'

const ways = [
  { id: 'set', name: 'Set', hint: 'Give the date and time, as for a scan of an old print.' },
  { id: 'shift', name: 'Shift', hint: 'The camera’s clock was wrong. Each moves by the same amount.' },
  { id: 'zone', name: 'Time zone', hint: 'The clock was right, but in another zone. Its reading stays.' },
] as const

const units = { Days: 86_400, Hours: 3600, Minutes: 60 }
const wholeHours = Array.from({ length: 27 }, (_, hour) => (hour - 12) * 60)
const partHours = [-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825]

export function DateForm({ first, count, change, onSave, onCancel }: EditForm) {
  const [way, setWay] = useState<(typeof ways)[number]['id']>(count > 1 ? 'shift' : 'set')
  const [clock, setClock] = useState(clockOf(first))
  const [offset, setOffset] = useState(offsetOf(first))
  const [direction, setDirection] = useState<'later' | 'earlier'>('later')
  const [amounts, setAmounts] = useState<Record<string, string>>({})
  const seconds =
    (direction === 'later' ? 1 : -1) *
    Object.entries(units).reduce((sum, [unit, size]) => sum + size * (Number(amounts[unit]) || 0), 0)
  const shifted = shiftClock(clockOf(first), seconds)
  const changes: Record<typeof way, ItemChange> = {
    // The field leaves out seconds that are zero.
    set: { captured_at: `${clock}:00`.slice(0, 19) + offsetName(offset) },
    shift: { shift_seconds: seconds },
    zone: { offset_minutes: offset },
  }
  const zones = [...new Set([...wholeHours, ...partHours, offsetOf(first)])].sort((a, b) => a - b)
  return (
    <Form action="Save" change={change} onCancel={onCancel} onSubmit={() => onSave(changes[way])}>
      <Options label="How to correct it" value={way} options={ways} onChange={setWay} />
      {way === 'set' && (
        <Field
          label="Taken"
          type="datetime-local"
          isRequired
          value={clock.slice(0, 16)}
          onChange={setClock}
        />
      )}
      {way === 'shift' ? (
        <>
          <Beside>
            {Object.keys(units).map((unit) => (
              <Field
                key={unit}
                label={unit}
                inputMode="numeric"
                pattern="\d{0,5}"
                placeholder="0"
                value={amounts[unit] ?? ''}
                onChange={(amount) => setAmounts({ ...amounts, [unit]: amount })}
              />
            ))}
            <ChoiceField
              label="Direction"
              value={direction}
              options={[
                { id: 'later', name: 'Later' },
                { id: 'earlier', name: 'Earlier' },
              ]}
              onChange={setDirection}
            />
          </Beside>
          <p role="status">
            {first.file_name}: {clockName(clockOf(first))}
            {seconds !== 0 && shifted && ` becomes ${clockName(shifted)}`}
          </p>
        </>
      ) : (
        <ChoiceField
          label="Time zone on the spot"
          value={String(offset)}
          options={zones.map((zone) => ({ id: String(zone), name: `UTC${offsetName(zone)}` }))}
          onChange={(zone) => setOffset(Number(zone))}
        />
      )}
      <Note>Alcove remembers the correction. No file is changed.</Note>
    </Form>
  )
}
