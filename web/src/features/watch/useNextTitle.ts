import { useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import type { Work } from '../../api/types'
import { fetchWork, type Opening } from '../../progress/opening'
import type { VideoPlayback } from './useVideo'

/** Past this share only the credits are left, so moving on counts as finishing. */
const creditsShare = 0.9

/** A file that covers several episodes at unknown times plays them all, so they are passed over. */
async function findNext({ work, files }: Opening, signal: AbortSignal): Promise<Work | null> {
  const playedWhole = files.find((file) => file.work_end_seconds === null)
  let next = work.next
  while (next) {
    // Asked for in any case, as it may have been hidden since this title opened.
    const detail = await fetchWork(next.id, signal)
    if (work.type !== 'episode' || !detail.files.some(({ id }) => id === playedWhole?.id)) break
    next = detail.next
  }
  return next ?? null
}

export interface NextTitle {
  work: Work
  play: () => void
}

/** The next episode, or the next film of a Series. */
export function useNextTitle(opening: Opening, playback: VideoPlayback): NextTitle | undefined {
  const navigate = useNavigate()
  const { data: work } = useQuery({
    queryKey: ['next-title', opening.work.id, opening.files[0]?.id],
    queryFn: ({ signal }) => findNext(opening, signal),
    gcTime: 0,
  })
  if (!work || opening.isExtra) return undefined
  return {
    work,
    play() {
      const { time, duration } = playback.state
      if (duration > 0 && time >= duration * creditsShare) playback.finish()
      void navigate({ to: '/play/$workId', params: { workId: work.id }, replace: true })
    },
  }
}
