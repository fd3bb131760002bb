import { ArrowLeft, Keyboard } from 'lucide-react'
import { type PointerEvent, useCallback, useRef, useState } from 'react'
import { episodeCode } from '../../catalog/words'
import { PlayButton, SkipButton } from '../../playback/controls'
import { FailureState } from '../../playback/FailureState'
import { useStore } from '../../playback/store'
import { useMediaSession } from '../../playback/useMediaSession'
import { useLeave } from '../../progress/OpenTitle'
import type { Opening } from '../../progress/opening'
import { IconButton } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { Dialog } from '../../ui/Dialog'
import { joinFacts } from '../../ui/format'
import { toggleFullScreen } from '../../ui/fullScreen'
import { Spinner } from '../../ui/Spinner'
import { useShortcuts } from '../../ui/useShortcuts'
import { EndCard } from './EndCard'
import { Notices } from './Notices'
import { playbackShortcuts, shortcutHelp } from './shortcuts'
import { useIdle } from './useIdle'
import { useNextTitle } from './useNextTitle'
import { useSubtitles } from './useSubtitles'
import { useVideo, videoSkip } from './useVideo'
import { VideoControls } from './VideoControls'
import styles from './VideoPlayer.module.css'

function bylineOf({ work, files }: Opening): string {
  const edition = work.editions.find(({ id }) => id === files[0]?.edition_id)?.title
  return work.show ? joinFacts(work.show.title, episodeCode(work), edition) : joinFacts(work.year, edition)
}

export function VideoPlayer({ opening }: { opening: Opening }) {
  const { work } = opening
  const { playback, timeline, startAt } = useVideo(opening)
  const status = useStore(playback, (state) => state.status)
  const waiting = useStore(playback, (state) => state.waiting)
  const failure = useStore(playback, (state) => state.failure)
  const next = useNextTitle(opening, playback)
  const subtitles = useSubtitles(playback)
  const leave = useLeave(work.id)
  const { idle, wake, rest } = useIdle()
  const [menuOpen, setMenuOpen] = useState(false)
  const [helpOpen, setHelpOpen] = useState(false)
  const pointerType = useRef('')
  const quiet = idle && status === 'playing' && !menuOpen && !helpOpen

  const mountVideo = useCallback((screen: HTMLElement | null) => screen?.append(playback.media), [playback])
  useMediaSession(playback, { work, skip: videoSkip, onNext: next?.play })
  useShortcuts({
    ...playbackShortcuts(playback, timeline.chapters),
    c: subtitles.toggle,
    n: next?.play,
    '?': () => setHelpOpen(true),
    Escape: () => (document.fullscreenElement ? toggleFullScreen() : leave()),
  })

  // A click plays or pauses; a tap only shows or hides the controls, as a thumb often strays.
  function onScreenClick() {
    if (pointerType.current === 'mouse') playback.toggle()
    else if (quiet) wake()
    else rest()
  }

  function onPointer({ pointerType: type, target }: PointerEvent) {
    pointerType.current = type
    const onScreen = target === playback.media || target === playback.media.parentElement
    if (type === 'mouse' || !onScreen) wake()
  }

  return (
    <div
      className={classes(styles.player, quiet && styles.quiet)}
      onPointerMove={onPointer}
      onPointerDown={onPointer}
    >
      <div
        ref={mountVideo}
        aria-hidden
        className={styles.screen}
        onClick={onScreenClick}
        onDoubleClick={() => pointerType.current === 'mouse' && toggleFullScreen()}
      />
      <div className={styles.top}>
        <IconButton icon={ArrowLeft} label="Back" onPress={leave} />
        <div className={styles.names}>
          <h1>{work.title}</h1>
          <p>{bylineOf(opening)}</p>
        </div>
        <IconButton
          icon={Keyboard}
          label="Keyboard shortcuts"
          className={styles.forMouse}
          onPress={() => setHelpOpen(true)}
        />
      </div>

      {failure && (
        <div className={styles.cover}>
          <FailureState title="This video did not play" failure={failure} onRetry={() => playback.play()} />
        </div>
      )}
      {status === 'ended' && (
        <div className={styles.cover}>
          <EndCard next={next} onReplay={() => playback.play()} onLeave={leave} />
        </div>
      )}
      {(status === 'playing' || status === 'paused') && (
        <>
          {waiting && (
            <div className={styles.waiting}>
              <Spinner />
            </div>
          )}
          <div className={styles.centre}>
            <SkipButton playback={playback} seconds={-videoSkip.back} size="large" />
            <PlayButton playback={playback} size="large" className={styles.bigPlay} />
            <SkipButton playback={playback} seconds={videoSkip.forward} size="large" />
          </div>
          <div className={styles.bottom}>
            <VideoControls
              playback={playback}
              chapters={timeline.chapters}
              next={next}
              subtitles={subtitles}
              onMenu={setMenuOpen}
            />
          </div>
        </>
      )}
      <Notices playback={playback} file={opening.files[0]} subtitles={subtitles} resumedAt={startAt} />

      <Dialog title="Keyboard shortcuts" isOpen={helpOpen} onClose={() => setHelpOpen(false)}>
        <dl className={styles.help}>
          {shortcutHelp.map(([keys, action]) => (
            <div key={keys}>
              <dt>{keys}</dt>
              <dd>{action}</dd>
            </div>
          ))}
        </dl>
      </Dialog>
    </div>
  )
}
