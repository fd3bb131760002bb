import { ArrowLeft, Bookmark, Keyboard, Scissors } from 'lucide-react'
import { type PointerEvent, useCallback, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import type { Languages } from '../../api/types'
import { useSession } from '../../api/useSession'
import { episodeCode } from '../../catalog/words'
import { PlayButton, SkipButton } from '../../playback/controls'
import { FailureState } from '../../playback/FailureState'
import { useStore } from '../../playback/store'
import { useMediaSession } from '../../playback/useMediaSession'
import { WrongTextDialog } from '../../playback/WrongTextDialog'
import { useLeave } from '../../progress/OpenTitle'
import type { Opening } from '../../progress/opening'
import { Button, IconButton } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { Dialog } from '../../ui/Dialog'
import { joinFacts } from '../../ui/format'
import { toggleFullScreen } from '../../ui/fullScreen'
import { Spinner } from '../../ui/Spinner'
import { useShortcuts } from '../../ui/useShortcuts'
import { PlayerBookmarks } from '../bookmarks/PlayerBookmarks'
import { useTicks } from '../bookmarks/queries'
import { DevicesButton } from '../companion/DevicesButton'
import { controlOf, useOnAir } from '../companion/onAir'
import { useLookupsOff } from '../identify/useLookupsOff'
import { useStretches } from '../segments/queries'
import { SegmentsDialog } from '../segments/SegmentsDialog'
import { SkipOffer } from '../segments/SkipOffer'
import { EndCard } from './EndCard'
import { FindSubtitles } from './FindSubtitles'
import { Notices } from './Notices'
import { playbackShortcuts, shortcutHelp } from './shortcuts'
import { SoundAndQualityMenu, SubtitleMenu } from './TrackMenus'
import { useIdle } from './useIdle'
import { useNextTitle } from './useNextTitle'
import { useSubtitles } from './useSubtitles'
import { useTracks } from './useTracks'
import { useVideo, videoSkip } from './useVideo'
import { VideoControls } from './VideoControls'
import styles from './VideoPlayer.module.css'

function bylineOf({ work, files }: Opening): string {
  const edition = work.editions.find(({ id }) => id === files[0]?.edition_id)?.title
  return work.show ? joinFacts(work.show.title, episodeCode(work), edition) : joinFacts(work.year, edition)
}

export function VideoPlayer({ opening, languages }: { opening: Opening; languages: Languages }) {
  const { work } = opening
  const tracks = useTracks(languages, work.id)
  const { mayCurate } = useSession()
  const mayFind =
    mayCurate && !work.in_vault && !opening.isExtra && (work.type === 'movie' || work.type === 'episode')
  const { playback, timeline, startAt, file, plan } = useVideo(opening, tracks.wishesFor)
  const marked = opening.files[0] && { workId: work.id, file: opening.files[0] }
  const ticks = useTicks(marked)
  const stretches = useStretches(work.id, timeline)
  const status = useStore(playback, (state) => state.status)
  const waiting = useStore(playback, (state) => state.waiting)
  const failure = useStore(playback, (state) => state.failure)
  const next = useNextTitle(opening, playback)
  const subtitles = useSubtitles(playback, file && tracks.subtitlesFor(file))
  const leave = useLeave(work.id)
  const { idle, wake, rest } = useIdle()
  const [menuOpen, setMenuOpen] = useState(false)
  const [panel, setPanel] = useState<'help' | 'bookmarks' | 'segments' | 'find' | 'wrong'>()
  const lookupsOff = useLookupsOff()
  const pointerType = useRef('')
  const quiet = idle && status === 'playing' && !menuOpen && !panel

  const asksForMore = opening.files.some(tracks.asksForConverting)

  const mountVideo = useCallback((screen: HTMLElement | null) => screen?.append(playback.media), [playback])
  useMediaSession(playback, { work, skip: videoSkip, onNext: next?.play })
  const steps = { play: () => playback.play(), next: next?.play, previous: () => playback.seek(0) }
  useOnAir(work, controlOf(playback, timeline.parts[0]?.from ?? 0, steps), playback)
  useShortcuts({
    ...playbackShortcuts(playback, timeline.chapters),
    b: () => setPanel('bookmarks'),
    c: () => file && tracks.toggleSubtitles(file),
    g: () => subtitles.nudge(-1),
    h: () => subtitles.nudge(1),
    n: next?.play,
    '?': () => setPanel('help'),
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
        <DevicesButton work={work} onToggle={setMenuOpen} />
        {marked && <IconButton icon={Bookmark} label="Bookmarks" onPress={() => setPanel('bookmarks')} />}
        {mayCurate && (
          <IconButton icon={Scissors} label="Parts to skip" onPress={() => setPanel('segments')} />
        )}
        <IconButton
          icon={Keyboard}
          label="Keyboard shortcuts"
          className={styles.forMouse}
          onPress={() => setPanel('help')}
        />
      </div>

      {failure && (
        <div className={styles.cover}>
          <FailureState
            title="This video did not play"
            failure={failure}
            onRetry={() => playback.play()}
            alternative={
              asksForMore && (
                <Button
                  onPress={() => {
                    flushSync(tracks.askForLess)
                    playback.play()
                  }}
                >
                  Play it as it is
                </Button>
              )
            }
          />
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
              timeline={timeline}
              ticks={ticks}
              next={next}
              onMenu={setMenuOpen}
            >
              {file && (
                <SubtitleMenu
                  file={file}
                  tracks={tracks}
                  subtitles={subtitles}
                  onMenu={setMenuOpen}
                  onFind={mayFind ? () => setPanel('find') : undefined}
                  onDoubt={() => setPanel('wrong')}
                />
              )}
              {file && <SoundAndQualityMenu file={file} tracks={tracks} plan={plan} onMenu={setMenuOpen} />}
            </VideoControls>
          </div>
        </>
      )}
      <SkipOffer
        playback={playback}
        stretches={stretches.all ?? []}
        next={next}
        quiet={quiet}
        held={Boolean(panel)}
      />
      <Notices
        playback={playback}
        subtitles={subtitles}
        resumedAt={startAt}
        onSubtitlesOff={() => tracks.pickSubtitles(undefined)}
      />
      {marked && panel === 'bookmarks' && (
        <PlayerBookmarks playback={playback} marked={marked} onClose={() => setPanel(undefined)} />
      )}
      {panel === 'segments' && (
        <SegmentsDialog
          playback={playback}
          timeline={timeline}
          stretches={stretches}
          onClose={() => setPanel(undefined)}
        />
      )}
      {file && panel === 'find' && (
        <FindSubtitles
          workId={work.id}
          fileId={file.id}
          language={tracks.readingLanguage}
          onFound={tracks.pickSubtitles}
          onClose={() => setPanel(undefined)}
        />
      )}
      {subtitles.current?.provider && panel === 'wrong' && (
        <WrongTextDialog
          trackId={subtitles.current.id}
          kind="subtitles"
          onFindOthers={lookupsOff ? undefined : () => setPanel('find')}
          onClose={() => setPanel(undefined)}
        />
      )}

      <Dialog title="Keyboard shortcuts" isOpen={panel === 'help'} onClose={() => setPanel(undefined)}>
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
