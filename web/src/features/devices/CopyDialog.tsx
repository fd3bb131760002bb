import { useNavigate } from '@tanstack/react-router'
import { useState } from 'react'
import type { Work } from '../../api/types'
import { useChange } from '../../api/useChange'
import { areaOf } from '../../catalog/areas'
import { Dialog } from '../../ui/Dialog'
import { Form } from '../../ui/Form'
import { Note } from '../../ui/Panel'
import { copiesQuery, requestCopies } from './queries'
import { Ticks } from './Ticks'

const sizes = {
  1080: { name: '1080p', hint: 'For a laptop or a television. Up to 3.7 GB an hour.' },
  720: { name: '720p', hint: 'For a tablet. Up to 1.9 GB an hour.' },
  480: { name: '480p', hint: 'For a phone. Up to 750 MB an hour.' },
  audio: { name: 'Sound only', hint: 'About 70 MB an hour.' },
}
type Size = `${keyof typeof sizes}`

const parts: Partial<Record<Work['type'], string>> = { album: 'song', season: 'episode', show: 'episode' }

export function CopyDialog({ work, onClose }: { work: Work; onClose: () => void }) {
  const isVideo = areaOf(work.type) === 'watch'
  const [[quality = 'audio'], setQuality] = useState<Size[]>(isVideo ? ['720'] : [])
  const navigate = useNavigate()
  const request = useChange(() => requestCopies(work.id, { quality }), {
    touches: copiesQuery.queryKey,
    inForm: true,
  })
  return (
    <Dialog title="Prepare a smaller copy" onClose={onClose}>
      <Form
        action="Prepare"
        change={request}
        onCancel={onClose}
        onSubmit={() => request.submit(undefined, () => navigate({ to: '/you/copies' }))}
      >
        <p>
          Alcove makes {parts[work.type] ? `a file of each ${parts[work.type]} of` : 'a copy of'} {work.title}{' '}
          to download and take with you{isVideo ? '.' : ', at about 70 MB an hour.'}
        </p>
        {isVideo && (
          <Ticks
            single
            label="Size"
            options={['1080', '720', '480', 'audio']}
            words={sizes}
            ticked={[quality]}
            onChange={setQuality}
          />
        )}
        <Note>
          It carries on if you close this page.
          {isVideo && ' A copy has the main sound track, and no subtitles.'}
        </Note>
      </Form>
    </Dialog>
  )
}
