import { ListVideo, Maximize, PictureInPicture2, SkipForward } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { Clock, PlayButton, SeekBar, SkipButton, SpeedMenu, VolumeControl } from '../../playback/controls'
import { useStore } from '../../playback/store'
import { chapterAt, type Timeline } from '../../playback/timeline'
import { IconButton } from '../../ui/Button'
import { formatClock } from '../../ui/format'
import { FullScreenButton } from '../../ui/fullScreen'
import { Menu, MenuItem } from '../../ui/Menu'
import { SeekPreview } from './SeekPreview'
import { togglePictureInPicture } from './shortcuts'
import type { NextTitle } from './useNextTitle'
import { type VideoPlayback, videoSkip } from './useVideo'
import styles from './VideoControls.module.css'

interface Props extends Pick<ComponentProps<typeof SeekBar>, 'ticks'> {
  playback: VideoPlayback
  timeline: Timeline
  next: NextTitle | undefined
  /** The menus of tracks. */
  children: ReactNode
  /** Told when a menu opens or closes, so that the controls stay while one is open. */
  onMenu: (isOpen: boolean) => void
}

/** An iPhone gives full screen to a video element alone, with the system's own controls. */
type IPhoneVideo = HTMLVideoElement & { webkitEnterFullscreen?: () => void }

export function VideoControls({ playback, timeline, ticks, next, onMenu, children }: Props) {
  const { chapters } = timeline
  const video: IPhoneVideo = playback.media
  const chapter = useStore(playback, ({ time }) => chapterAt(chapters, time))

  return (
    <div>
      <div className={styles.seek}>
        <SeekBar
          playback={playback}
          chapters={chapters}
          ticks={ticks}
          picture={(time) => <SeekPreview timeline={timeline} time={time} />}
        />
      </div>
      <div className={styles.row}>
        <div className={styles.forMouse}>
          <PlayButton playback={playback} />
          <SkipButton playback={playback} seconds={-videoSkip.back} />
          <SkipButton playback={playback} seconds={videoSkip.forward} />
        </div>
        <VolumeControl playback={playback} />
        <p className={styles.place}>
          <Clock playback={playback} show="both" />
          <span className={styles.chapter}>{chapters[chapter]?.title}</span>
        </p>
        {next && (
          <IconButton
            icon={SkipForward}
            label={next.work.type === 'episode' ? 'Next episode' : `Next: ${next.work.title}`}
            onPress={next.play}
          />
        )}
        {children}
        {chapters.length > 0 && (
          <Menu
            placement="top end"
            selectionMode="single"
            selectedKeys={[chapter]}
            onAction={(index) => playback.seek(chapters[Number(index)]?.start_seconds ?? 0)}
            onOpenChange={onMenu}
            trigger={<IconButton icon={ListVideo} label="Chapters" />}
          >
            {chapters.map(({ title, start_seconds }, index) => (
              <MenuItem key={`${start_seconds} ${title}`} id={index} textValue={title}>
                <span className={styles.mark}>{formatClock(start_seconds)}</span> {title}
              </MenuItem>
            ))}
          </Menu>
        )}
        <SpeedMenu playback={playback} onChange={(speed) => playback.setSpeed(speed)} onOpenChange={onMenu} />
        {document.pictureInPictureEnabled && (
          <IconButton
            icon={PictureInPicture2}
            label="Picture in picture"
            onPress={() => togglePictureInPicture(video)}
          />
        )}
        <FullScreenButton />
        {!document.fullscreenEnabled && video.webkitEnterFullscreen && (
          <IconButton icon={Maximize} label="Full screen" onPress={() => video.webkitEnterFullscreen?.()} />
        )}
      </div>
    </div>
  )
}
