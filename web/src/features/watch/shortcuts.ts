import type { Chapter } from '../../api/types'
import { nextChapterStart, previousChapterStart } from '../../playback/timeline'
import { loudness, setLoudness } from '../../playback/volume'
import { toggleFullScreen } from '../../ui/fullScreen'
import type { Shortcuts } from '../../ui/useShortcuts'
import type { VideoPlayback } from './useVideo'

export const shortcutHelp: [keys: string, action: string][] = [
  ['Space or K', 'Play or pause'],
  ['← →', 'Back or forward 5 seconds'],
  ['J L', 'Back or forward 10 seconds'],
  ['0 to 9', 'Jump to that tenth'],
  ['[ ]', 'Previous or next chapter'],
  ['S', 'Skip the intro, recap, credits or adverts'],
  ['↑ ↓', 'Volume'],
  ['M', 'Mute'],
  ['C', 'Subtitles on or off'],
  ['G H', 'Subtitles earlier or later'],
  ['B', 'Bookmarks'],
  ['F', 'Full screen'],
  ['P', 'Picture in picture'],
  ['N', 'Next episode or film'],
  ['Esc', 'Leave'],
]

export function togglePictureInPicture(video: HTMLVideoElement) {
  if (document.pictureInPictureElement) void document.exitPictureInPicture()
  else if (document.pictureInPictureEnabled && video.videoWidth > 0) void video.requestPictureInPicture()
}

/** The keys that act on the video itself. */
export function playbackShortcuts(playback: VideoPlayback, chapters: Chapter[]): Shortcuts {
  const { media } = playback
  const tenths = Array.from({ length: 10 }, (_, n) => [
    n,
    () => playback.seek((playback.state.duration * n) / 10),
  ])
  const seekChapter = (find: typeof nextChapterStart) => () => {
    const start = find(chapters, playback.state.time)
    if (chapters.length > 0 && start !== undefined) playback.seek(start)
  }
  return {
    ...Object.fromEntries(tenths),
    ' ': () => playback.toggle(),
    k: () => playback.toggle(),
    ArrowLeft: () => playback.skip(-5),
    ArrowRight: () => playback.skip(5),
    j: () => playback.skip(-10),
    l: () => playback.skip(10),
    '[': seekChapter(previousChapterStart),
    ']': seekChapter(nextChapterStart),
    ArrowUp: () => setLoudness(media, loudness(media) + 0.1),
    ArrowDown: () => setLoudness(media, Math.round(loudness(media) * 100 - 10) / 100),
    m: () => {
      media.muted = !media.muted
    },
    f: toggleFullScreen,
    p: () => togglePictureInPicture(media),
  }
}
