import { useQuery } from '@tanstack/react-query'
import { CirclePause } from 'lucide-react'
import { useState } from 'react'
import { FileTrigger } from 'react-aria-components'
import { ApiError } from '../api/errors'
import { Button } from '../ui/Button'
import { Confirm } from '../ui/Confirm'
import { formatBytes, formatCount, formatList } from '../ui/format'
import { Note, Statement } from '../ui/Panel'
import { type Chosen, fromInput } from './chosen'
import { askTus, type Destination, type Unfinished, unfinishedQuery, uploadsUrl } from './destination'
import { useUploadQueue } from './UploadsProvider'

const namedAtMost = 4

async function discard(to: Destination, uploads: Unfinished[]) {
  for (const { id } of uploads) {
    const reply = await askTus('DELETE', uploadsUrl(to, id)).catch(() => {
      throw new ApiError(0)
    })
    if (!reply.ok && reply.status !== 404) throw await ApiError.of(reply)
  }
}

/** A browser forgets its files on a reload, so the person is asked for them again. */
export function InterruptedUploads({ to, upload }: { to: Destination; upload: (chosen: Chosen[]) => void }) {
  const [queue] = useUploadQueue()
  const { data: uploads = [] } = useQuery({ ...unfinishedQuery(to), enabled: !queue })
  const [asking, setAsking] = useState(false)
  if (queue || uploads.length === 0) return null

  const names = uploads
    .slice(0, namedAtMost)
    .map((one) => `${one.file_name} (${formatBytes(one.received_bytes)} of ${formatBytes(one.size_bytes)})`)
  if (uploads.length > namedAtMost) names.push(`${uploads.length - namedAtMost} more`)
  const it = uploads.length === 1 ? 'it' : 'them'
  return (
    <Statement
      icon={CirclePause}
      title={formatCount(uploads.length, 'upload is unfinished', 'uploads are unfinished')}
      actions={
        <>
          <FileTrigger allowsMultiple onSelect={(files) => upload(fromInput(files))}>
            <Button size="small">Choose {it} again</Button>
          </FileTrigger>
          <Button size="small" variant="ghost" onPress={() => setAsking(true)}>
            Discard
          </Button>
        </>
      }
    >
      <Note>
        {formatList(names)}. Choose {it} again within a day, and only the rest is sent.
      </Note>
      {asking && (
        <Confirm
          title={`Discard ${formatCount(uploads.length, 'unfinished upload')}?`}
          action="Discard"
          send={() => discard(to, uploads).then(() => setAsking(false))}
          onClose={() => setAsking(false)}
        >
          <p>What has arrived of {formatList(names)} is deleted from the server. Your own files stay.</p>
        </Confirm>
      )}
    </Statement>
  )
}
