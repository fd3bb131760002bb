import { ArrowLeftToLine, ArrowRightToLine, Ellipsis, Pencil, Plus, Trash2 } from 'lucide-react'
import { useState } from 'react'
import type { Playback } from '../../playback/Playback'
import type { Timeline } from '../../playback/timeline'
import { Button, IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Entries, Entry, Remark } from '../../ui/Entries'
import { FormError } from '../../ui/Field'
import { formatClock } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { Loading } from '../../ui/Spinner'
import { type Stretches, useAccept, useRemove, useSave } from './queries'
import { SegmentForm } from './SegmentForm'
import { type Stretch, timeInFile } from './stretches'
import { kindWords, originOf } from './words'

interface Props {
  playback: Playback
  timeline: Timeline
  stretches: Stretches
  onClose: () => void
}

/** Where a curator marks, corrects and accepts what everyone can skip in a video. */
export function SegmentsDialog({ playback, timeline, stretches: { all, error }, onClose }: Props) {
  const [{ time: now, duration, part: playing }] = useState(playback.state)
  const [subject, setSubject] = useState<Stretch | number>()
  const [accept, remove, save] = [useAccept(), useRemove(), useSave({ inForm: false })] as const
  const done = () => setSubject(undefined)

  if (subject !== undefined) {
    return (
      <Dialog key="form" title="Part to skip" onClose={done}>
        <SegmentForm timeline={timeline} duration={duration} subject={subject} onDone={done} />
      </Dialog>
    )
  }

  const row = (stretch: Stretch) => {
    const { segment, part, from, to } = stretch
    const { id, kind, start_seconds, end_seconds, status } = segment
    const { name } = kindWords[kind]
    const move = (end: 'start_seconds' | 'end_seconds') => () =>
      save.mutate({
        id,
        file: part.file.id,
        body: { kind, start_seconds, end_seconds, [end]: timeInFile(part, now) },
      })
    return (
      <Entry
        key={id}
        lead={formatClock(from)}
        details={[originOf(segment)]}
        onPress={() => {
          playback.seek(from)
          onClose()
        }}
        actions={
          <>
            {status === 'suggested' && (
              <Button
                size="small"
                isPending={accept.isPending && accept.variables === id}
                onPress={() => accept.mutate(id)}
              >
                Accept
              </Button>
            )}
            <Menu
              trigger={
                <IconButton
                  icon={Ellipsis}
                  size="small"
                  label={`Actions for ${name} at ${formatClock(from)}`}
                />
              }
            >
              <MenuItem
                icon={ArrowLeftToLine}
                isDisabled={part !== playing || now > to - 1}
                onAction={move('start_seconds')}
              >
                {`Start it at ${formatClock(now)}`}
              </MenuItem>
              <MenuItem
                icon={ArrowRightToLine}
                isDisabled={part !== playing || now < from + 1}
                onAction={move('end_seconds')}
              >
                {`End it at ${formatClock(now)}`}
              </MenuItem>
              <MenuItem icon={Pencil} onAction={() => setSubject(stretch)}>
                Change…
              </MenuItem>
              <MenuItem icon={Trash2} onAction={() => remove.mutate(id)}>
                Remove for everyone
              </MenuItem>
            </Menu>
          </>
        }
      >
        {name}, until {formatClock(to)}
      </Entry>
    )
  }

  return (
    <Dialog title="Parts to skip" onClose={onClose}>
      <Button variant="primary" icon={Plus} autoFocus onPress={() => setSubject(now)}>
        Mark from {formatClock(now)}
      </Button>
      {!all && (error ? <FormError error={error} /> : <Loading />)}
      {all?.length === 0 && (
        <Remark>
          None yet. Mark an intro, a recap, the credits or adverts, and everyone gets a Skip button there. An
          administrator can switch on plugins that find them.
        </Remark>
      )}
      {all && all.length > 0 && <Entries label="Parts to skip">{all.map(row)}</Entries>}
    </Dialog>
  )
}
