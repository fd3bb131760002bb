// Reading along, to the audiobook in the player or to the book's own narration.
import { useQueryClient } from '@tanstack/react-query'
import { BookOpenText, Headphones, LocateFixed, Pause, Play, X } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import { keys } from '../../../api/keys'
import type { MediaFile, WorkDetail } from '../../../api/types'
import { SpeedMenu } from '../../../playback/controls'
import { useLeave } from '../../../progress/OpenTitle'
import { IconButton } from '../../../ui/Button'
import { Menu, MenuItem } from '../../../ui/Menu'
import { useAnnounce, useReportError } from '../../../ui/Toasts'
import { followNarrator } from '../../align/Narrator'
import { type Alignment, fetchSentences, useMap } from '../../align/queries'
import type { Spoken } from '../../align/spoken'
import { useSwitch } from '../../align/useSwitch'
import { useAudioPlayer, useListen } from '../../listen/ListenProvider'
import type { BookView } from './BookView'
import styles from './ReadAlong.module.css'

interface Options {
  work: WorkDetail
  file: MediaFile
  book: BookView | undefined
  /** Saves the page on screen, unless the saved place is on it already. */
  saveHere(): void
  /** The audiobook, which saves the place for both, has reached a sentence. */
  onSpoken(cfi: string): void
}

/** Gives the reader's button, and its controls while a voice is being followed. */
export function useReadAlong({ work, file, book, saveHere, onSpoken }: Options) {
  const alignment = useMap(work, ({ file_id }) => file_id === file.id)
  const { currentId, playing, pause } = useListen()
  const go = useSwitch()
  const leave = useLeave(work.id)
  const client = useQueryClient()
  const [voice, setVoice] = useState<'audiobook' | 'own'>()
  const inPlayer = alignment !== undefined && currentId === alignment.audiobook.id

  // However the audiobook came to be playing, an open book follows it.
  if (inPlayer && playing && voice !== 'audiobook') setVoice('audiobook')
  if (!inPlayer && voice === 'audiobook') setVoice(undefined)
  // A paused player would otherwise resume from before what has been read here.
  useEffect(() => () => void client.invalidateQueries({ queryKey: keys.queue }), [client])

  const stop = () => {
    pause()
    setVoice(undefined)
  }
  const listen = (to: Alignment) => {
    if (!voice) saveHere()
    return go.listen(to)
  }

  let button: ReactNode
  if (alignment) {
    button = (
      <Menu trigger={<IconButton icon={Headphones} label="Listen" />}>
        <MenuItem icon={Headphones} onAction={() => listen(alignment).then(leave)}>
          Continue listening
        </MenuItem>
        <MenuItem icon={BookOpenText} onAction={() => listen(alignment)}>
          Read along
        </MenuItem>
      </Menu>
    )
  } else if (book?.voice.overlay && !voice) {
    button = <IconButton icon={Headphones} label="Read along" onPress={() => setVoice('own')} />
  }

  let controls: ReactNode
  if (book && alignment && voice === 'audiobook')
    controls = <AlongWithAudiobook book={book} alignment={alignment} onSpoken={onSpoken} onStop={stop} />
  else if (book && voice === 'own')
    controls = <AlongWithOverlay book={book} onRead={saveHere} onStop={stop} />

  return { button, controls, narratorLeads: voice === 'audiobook' && playing }
}

/**
 * Marks each sentence and turns to it. Someone who turns away to look something up is left there,
 * until they are back at the voice or ask to be.
 */
function usePageTurning(book: BookView, onSpoken?: (cfi: string) => void) {
  const [isAway, setIsAway] = useState(false)
  const last = useRef<{ spoken?: Spoken; turnCount?: number }>({})

  const hasTurned = () => (last.current.turnCount ?? book.turnCount) !== book.turnCount

  async function show(spoken: Spoken | undefined) {
    const state = last.current
    state.spoken = spoken
    book.voice.mark(spoken?.cfi)
    if (!spoken || book.isMoving) return
    onSpoken?.(spoken.cfi)
    const way = book.voice.wayTo(spoken.cfi, spoken.share)
    const away = way !== undefined && hasTurned()
    setIsAway(away)
    if (away) return
    if (way) {
      await book.goTo(way)
      book.voice.mark(state.spoken?.cfi)
    }
    state.turnCount = book.turnCount
  }

  function rejoin() {
    last.current.turnCount = undefined
    void show(last.current.spoken)
  }

  return { show, isAway, rejoin, hasTurned }
}

interface AlongProps {
  book: BookView
  onStop(): void
}

function AlongWithAudiobook(props: AlongProps & Pick<Options, 'onSpoken'> & { alignment: Alignment }) {
  const { book, alignment, onSpoken, onStop } = props
  const player = useAudioPlayer()
  const { playing } = useListen()
  const announce = useAnnounce()
  const reportError = useReportError()
  const go = useSwitch()
  const pages = usePageTurning(book, onSpoken)
  const show = useEffectEvent(pages.show)

  async function hear(cfi: string) {
    const [sentence] = (await fetchSentences(alignment.id, { cfi, limit: 1 })).items
    if (!sentence?.sure || sentence.start_seconds === null)
      return announce('This sentence was not found in the audiobook.')
    player.playback.seek(sentence.start_seconds)
    player.playback.play()
  }
  const onTap = useEffectEvent(({ cfi }: { cfi: string }) => void hear(cfi).catch(reportError))

  useEffect(() => {
    const stopFollowing = followNarrator(alignment.id, player.playback, (spoken) => void show(spoken))
    book.voice.onTap = (tap) => onTap(tap)
    return () => {
      stopFollowing()
      book.voice.onTap = undefined
      book.voice.mark(undefined)
    }
  }, [alignment.id, player, book])

  // Pages that were read during a pause have moved the saved place on.
  const toggle = () => (playing || !pages.hasTurned() ? player.toggle() : go.listen(alignment))

  return (
    <Controls
      playing={playing}
      pages={pages}
      isRough={alignment.method === 'rough'}
      onToggle={toggle}
      onStop={onStop}
    >
      <SpeedMenu playback={player.playback} onChange={(speed) => player.setBookSpeed(speed)} />
    </Controls>
  )
}

function AlongWithOverlay({ book, onRead, onStop }: AlongProps & { onRead(): void }) {
  const { overlay } = book.voice
  const [playing, setPlaying] = useState(true)
  const { pause } = useListen()
  const reportError = useReportError()
  const pages = usePageTurning(book)
  const onClip = useEffectEvent(async (event: Event) => {
    await pages.show({ cfi: (event as CustomEvent<{ text: string }>).detail.text, share: 0 })
    if (!pages.hasTurned()) onRead()
  })
  const fail = useEffectEvent(() => {
    reportError(new Error('This book’s narration could not be played.'))
    onStop()
  })

  useEffect(() => {
    const listening = new AbortController()
    const { signal } = listening
    const play = (from?: Node) => {
      pause()
      setPlaying(true)
      book.voice.playOverlay(from).catch(() => fail())
    }
    overlay?.addEventListener('highlight', (event) => void onClip(event), { signal })
    overlay?.addEventListener('error', () => fail(), { signal })
    book.voice.onTap = ({ node }) => play(node)
    play()
    return () => {
      listening.abort()
      overlay?.stop()
      book.voice.onTap = undefined
      book.voice.mark(undefined)
    }
  }, [book, overlay, pause])

  function toggle() {
    if (playing) overlay?.pause()
    else overlay?.resume()
    setPlaying(!playing)
  }
  return <Controls playing={playing} pages={pages} onToggle={toggle} onStop={onStop} />
}

interface ControlsProps {
  playing: boolean
  pages: ReturnType<typeof usePageTurning>
  isRough?: boolean
  onToggle(): void
  onStop(): void
  children?: ReactNode
}

function Controls({ playing, pages, isRough, onToggle, onStop, children }: ControlsProps) {
  return (
    <section aria-label="Reading along" className={styles.controls}>
      <IconButton
        variant="primary"
        size="small"
        filled
        icon={playing ? Pause : Play}
        label={playing ? 'Pause' : 'Play'}
        onPress={onToggle}
      />
      <span className={styles.hint}>{isRough ? 'Only roughly in step' : 'Tap a sentence to hear it'}</span>
      {pages.isAway && <IconButton icon={LocateFixed} label="Back to the narrator" onPress={pages.rejoin} />}
      {children}
      <IconButton icon={X} label="Stop reading along" onPress={onStop} />
    </section>
  )
}
