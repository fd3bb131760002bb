import type { Schemas } from '../api/types'
import { useChange } from '../api/useChange'
import { Button } from '../ui/Button'
import { Dialog } from '../ui/Dialog'
import { Form } from '../ui/Form'
import { markTextTrack } from './textTracks'

interface Props {
  trackId: string
  kind: Schemas['TextTrack']['kind']
  /** Absent while lookups are off. */
  onFindOthers: (() => void) | undefined
  onClose: () => void
}

export function WrongTextDialog({ trackId, kind, onFindOthers, onClose }: Props) {
  const remove = useChange(() => markTextTrack(trackId, true), { inForm: true })
  return (
    <Dialog title={`Are these ${kind} wrong?`} role="alertdialog" onClose={onClose}>
      <Form
        action={onFindOthers ? 'Delete and find others' : 'Delete'}
        danger
        change={remove}
        onCancel={onClose}
        onSubmit={() =>
          remove.submit(undefined, () => {
            onClose()
            onFindOthers?.()
          })
        }
        extra={
          onFindOthers && (
            <Button variant="ghost" onPress={() => remove.submit(undefined, onClose)}>
              Just delete
            </Button>
          )
        }
      >
        <p>
          They were found online. Marking them as wrong deletes them for good, for everyone, and Alcove will
          not fetch these same ones again.
        </p>
      </Form>
    </Dialog>
  )
}
