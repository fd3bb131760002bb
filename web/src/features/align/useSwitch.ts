import { useNavigate } from '@tanstack/react-router'
import { api, unwrap } from '../../api/client'
import { useOutbox } from '../../progress/ProgressProvider'
import { useAnnounce, useReportError } from '../../ui/Toasts'
import { useListen } from '../listen'
import type { Alignment } from './queries'

/** Goes from a book to its audiobook or back, at the later of one's places in the two. */
export function useSwitch() {
  const outbox = useOutbox()
  const player = useListen()
  const navigate = useNavigate()
  const announce = useAnnounce()
  const reportError = useReportError()

  async function handOver({ id, method }: Alignment, other: string) {
    await outbox.flush()
    const { in_step } = await unwrap(
      api.POST('/api/v1/alignments/{id}/handover', { params: { path: { id } } }),
    )
    if (!in_step) announce(`This passage was not found in the ${other}, which opens where it last was.`)
    else if (method === 'rough') announce('These are only roughly in step, so this is near your place.')
  }

  const isPlaying = ({ audiobook }: Alignment) => player.playing && player.currentId === audiobook.id
  const open = ({ book }: Alignment) => navigate({ to: '/open/$workId', params: { workId: book.id } })

  async function listen(alignment: Alignment) {
    const wasPlaying = isPlaying(alignment)
    await handOver(alignment, 'audiobook')
    if (!wasPlaying) player.playAudiobook(alignment.audiobook, undefined, alignment.edition_id)
  }

  async function read(alignment: Alignment) {
    if (isPlaying(alignment)) player.pause()
    await handOver(alignment, 'book')
    await open(alignment)
  }

  async function readAlong(alignment: Alignment) {
    await listen(alignment)
    await open(alignment)
  }

  const reporting = (act: typeof read) => (alignment: Alignment) => act(alignment).catch(reportError)
  return { listen: reporting(listen), read: reporting(read), readAlong: reporting(readAlong) }
}
