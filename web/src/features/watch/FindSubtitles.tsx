import { useState } from 'react'
import type { Schemas } from '../../api/types'
import { useChange } from '../../api/useChange'
import { findText } from '../../playback/textTracks'
import { Dialog } from '../../ui/Dialog'
import { ChoiceField } from '../../ui/Field'
import { Form } from '../../ui/Form'
import { languageOptions } from '../../ui/languages'
import { Note } from '../../ui/Panel'

interface Props {
  workId: string
  fileId: string
  /** The one to start with. */
  language: string
  onFound: (track: Schemas['TextTrack']) => void
  onClose: () => void
}

export function FindSubtitles({ workId, fileId, language: usual, onFound, onClose }: Props) {
  const [language, setLanguage] = useState(usual)
  const find = useChange(() => findText(workId, { file_id: fileId, language }), { inForm: true })
  return (
    <Dialog title="Find subtitles" onClose={onClose}>
      <Form
        action="Find"
        change={find}
        onCancel={onClose}
        onSubmit={() =>
          find.submit(undefined, (track) => {
            onFound(track)
            onClose()
          })
        }
      >
        <ChoiceField
          label="Language"
          value={language}
          options={languageOptions(usual)}
          onChange={setLanguage}
        />
        <Note>
          Alcove sends OpenSubtitles the title and a fingerprint of the file, and keeps the best fit for
          everyone here. Only a few downloads are allowed each day.
        </Note>
      </Form>
    </Dialog>
  )
}
