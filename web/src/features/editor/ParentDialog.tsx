import { Plus } from 'lucide-react'
import { useState } from 'react'
import { api, unwrap } from '../../api/client'
import type { Schemas, Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { TitlePicker } from '../../catalog/TitlePicker'
import { Button } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { Field } from '../../ui/Field'
import { Beside, Form } from '../../ui/Form'
import { Note } from '../../ui/Panel'
import { useAnnounce } from '../../ui/Toasts'
import { NumberField, numberOf } from './NumberField'

/** Moves a song into an album, or a video into a season of a show. */
export function ParentDialog({ work, onClose }: { work: Work; onClose: () => void }) {
  const isSong = work.type === 'track'
  const [target, setTarget] = useState<Work | 'new'>()
  const announce = useAnnounce()
  const move = useChange(
    async (body: Schemas['Placement']) => {
      await unwrap(api.PUT('/api/v1/works/{id}/placement', { params: { path: { id: work.id } }, body }))
      announce('Moved.')
    },
    { inForm: true },
  )

  if (!target) {
    return (
      <Dialog key="choose" title={isSong ? 'Move into an album' : 'Move into a show'} onClose={onClose}>
        <TitlePicker
          label={isSong ? 'Album' : 'Show'}
          types={[isSong ? 'album' : 'show']}
          accept={({ library_id }) => library_id === work.library_id}
          onPick={setTarget}
        />
        <Note>Only those of its own library are offered.</Note>
        {isSong && (
          <Button icon={Plus} onPress={() => setTarget('new')}>
            New album
          </Button>
        )}
      </Dialog>
    )
  }
  const isNew = target === 'new'
  return (
    <Dialog key="number" title={isNew ? 'New album' : `Move into ${target.title}`} onClose={onClose}>
      <Form
        action="Move"
        change={move}
        onCancel={onClose}
        onSubmit={(value) =>
          move.submit(
            {
              ...(isNew ? { new_album: value('album') } : { parent_id: target.id }),
              season: numberOf(value('season')),
              disc: numberOf(value('disc')),
              position: numberOf(value('position')),
            },
            onClose,
          )
        }
      >
        {isNew && <Field label="Album" name="album" isRequired autoFocus maxLength={300} />}
        <Beside>
          {isSong ? (
            <NumberField label="Disc" name="disc" isWhole />
          ) : (
            <NumberField
              label="Season"
              name="season"
              isWhole
              isRequired
              defaultValue={work.parent?.position ?? 1}
              hint="0 is the specials."
            />
          )}
          <NumberField label={isSong ? 'Song number' : 'Episode number'} name="position" />
        </Beside>
        <Note>
          Without a number it goes at the end, under Unnumbered. What providers said of it is forgotten; its
          file, your edits and everyone’s progress stay.
          {work.parent && ` ${work.parent.title} is removed if it is left empty.`}
        </Note>
      </Form>
    </Dialog>
  )
}
