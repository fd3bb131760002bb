import { useQueryClient } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { allWorksQuery, workQuery } from '../api/queries'
import type { Work } from '../api/types'
import { useListen } from '../features/listen'
import { useReportError } from '../ui/Toasts'

export interface StartOptions {
  edition?: string
  restart?: boolean
  /** A second to start at, counted as the server does. */
  at?: number
}

/** Plays or opens any title in the way that suits its type, from where it was left. */
export function useStart() {
  const navigate = useNavigate()
  const client = useQueryClient()
  const listen = useListen()
  const reportError = useReportError()

  async function playAlbum(albumId: string, fromTrackId: string | undefined) {
    const tracks = await client.fetchQuery(allWorksQuery({ parent: albumId }))
    const index = tracks.findIndex((track) => track.id === fromTrackId)
    listen.playTracks(tracks, Math.max(0, index), { resume: true })
  }

  async function start(work: Work, options: StartOptions): Promise<void> {
    const target = { params: { workId: work.id }, search: options }
    switch (work.type) {
      case 'book':
      case 'comic':
        return navigate({ to: '/open/$workId', ...target })
      case 'audiobook':
        return listen.playAudiobook(work, options.restart ? 0 : options.at, options.edition)
      case 'track':
        return work.parent_id ? playAlbum(work.parent_id, work.id) : listen.playTracks([work], 0)
      case 'album':
        return playAlbum(work.id, (await client.fetchQuery(workQuery(work.id))).resume?.id)
      case 'show':
      case 'season': {
        const { resume } = await client.fetchQuery(workQuery(work.id))
        if (!resume) throw new Error(`${work.title} has no episode to play.`)
        return start(resume, options)
      }
      default:
        return navigate({ to: '/play/$workId', ...target })
    }
  }

  return (work: Work, options: StartOptions = {}) => void start(work, options).catch(reportError)
}
