import { useQuery } from '@tanstack/react-query'
import { createContext, type ReactNode, use, useEffect, useMemo, useState } from 'react'
import { onAccessChange } from '../../api/access'
import { keys } from '../../api/keys'
import { useStore } from '../../playback/store'
import { useMediaSession } from '../../playback/useMediaSession'
import { useOutbox } from '../../progress/ProgressProvider'
import { AudioPlayer, bookSkip, currentWork } from './AudioPlayer'

const PlayerContext = createContext<AudioPlayer | undefined>(undefined)

/** Holds the audio player above the router's pages, so that leaving a page does not stop it. */
export function ListenProvider({ children }: { children: ReactNode }) {
  const outbox = useOutbox()
  const [player] = useState(() => new AudioPlayer(outbox))
  const work = useStore(player, currentWork)

  useEffect(() => {
    const { playback } = player
    const giveWay = ({ target }: Event) => target !== playback.media && playback.pause()
    document.body.append(playback.media)
    document.addEventListener('play', giveWay, true)
    return () => {
      document.removeEventListener('play', giveWay, true)
      player.dispose()
      playback.media.remove()
    }
  }, [player])

  // As a query, it runs again when the tab comes back into view and when the server tells of a change.
  useQuery({
    queryKey: keys.queue,
    queryFn: () => player.catchUp().then(() => null),
    staleTime: 0,
    retry: false,
  })

  useQuery({
    queryKey: ['queue-visible'],
    queryFn: () => player.dropHidden().then(() => true),
    ...onAccessChange,
  })

  useMediaSession(player.playback, {
    work,
    skip: work?.type === 'audiobook' ? bookSkip : undefined,
    onPlay: () => player.play(),
    onPrevious: () => player.previous(),
    onNext: () => player.next(),
  })

  return <PlayerContext value={player}>{children}</PlayerContext>
}

export function useAudioPlayer(): AudioPlayer {
  const player = use(PlayerContext)
  if (!player) throw new Error('The audio player needs a ListenProvider above it.')
  return player
}

/** What a page needs to start something playing, and to show that it is. */
export function useListen() {
  const player = useAudioPlayer()
  const currentId = useStore(player, (state) => currentWork(state)?.id)
  const playing = useStore(player.playback, ({ status }) => status === 'playing')
  const actions = useMemo(
    () => ({
      playTracks: player.playTracks.bind(player),
      playAudiobook: player.playAudiobook.bind(player),
      enqueue: player.enqueue.bind(player),
      retune: () => player.retune(),
      toggle: () => player.toggle(),
      pause: () => player.playback.pause(),
    }),
    [player],
  )
  return { ...actions, currentId, playing }
}
