import { Repeat, Repeat1, Shuffle, SkipBack, SkipForward } from 'lucide-react'
import type { Work } from '../../api/types'
import { PlayButton, SkipButton } from '../../playback/controls'
import { useStore } from '../../playback/store'
import { chapterAt } from '../../playback/timeline'
import { IconButton } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { bookSkip } from './AudioPlayer'
import { useAudioPlayer } from './ListenProvider'
import { neighbour } from './queue'
import styles from './Transport.module.css'

const repeatLabels = { off: 'Repeat: off', all: 'Repeat: all', one: 'Repeat: this song' }

/** The index of the chapter that is playing, or -1. */
export function useChapterIndex(): number {
  const player = useAudioPlayer()
  const chapters = useStore(player, (state) => state.chapters)
  return useStore(player.playback, ({ time }) => chapterAt(chapters, time))
}

/** The row of buttons around Play. In the bar, a phone keeps only the two that matter most. */
export function Transport({ work, place }: { work: Work; place: 'bar' | 'page' }) {
  const player = useAudioPlayer()
  const { playback } = player
  const { queue, repeat, chapters } = useStore(player, (state) => state)
  const chapter = useChapterIndex()
  const size = place === 'page' ? 'large' : 'medium'
  const play = (
    <PlayButton
      playback={playback}
      variant="primary"
      size={size}
      className={styles.play}
      onPress={() => player.toggle()}
    />
  )

  if (work.type === 'audiobook') {
    return (
      <div className={classes(styles.transport, styles[place])}>
        {chapters.length > 0 && (
          <IconButton
            icon={SkipBack}
            filled
            label="Previous chapter"
            className={styles.minor}
            onPress={() => player.previous()}
          />
        )}
        <SkipButton playback={playback} seconds={-bookSkip.back} size={size} />
        {play}
        <SkipButton playback={playback} seconds={bookSkip.forward} size={size} className={styles.minor} />
        {chapters.length > 0 && (
          <IconButton
            icon={SkipForward}
            filled
            label="Next chapter"
            className={styles.minor}
            isDisabled={chapter === chapters.length - 1}
            onPress={() => player.next()}
          />
        )}
      </div>
    )
  }

  return (
    <div className={classes(styles.transport, styles[place])}>
      <IconButton
        icon={Shuffle}
        label="Shuffle"
        aria-pressed={queue.shuffled}
        className={classes(styles.minor, queue.shuffled ? styles.on : styles.off)}
        onPress={() => player.toggleShuffle()}
      />
      <IconButton
        icon={SkipBack}
        filled
        label="Previous song"
        size={size}
        className={styles.minor}
        onPress={() => player.previous()}
      />
      {play}
      <IconButton
        icon={SkipForward}
        filled
        label="Next song"
        size={size}
        isDisabled={neighbour(queue, 1, repeat) === undefined}
        onPress={() => player.next()}
      />
      <IconButton
        icon={repeat === 'one' ? Repeat1 : Repeat}
        label={repeatLabels[repeat]}
        className={classes(styles.minor, repeat === 'off' ? styles.off : styles.on)}
        onPress={() => player.cycleRepeat()}
      />
    </div>
  )
}
