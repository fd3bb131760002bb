import { ListMusic, X } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import type { Work } from '../../api/types'
import { Clock, SeekBar, SpeedMenu, VolumeControl } from '../../playback/controls'
import type { Playback } from '../../playback/Playback'
import { useStore } from '../../playback/store'
import { Artwork } from '../../ui/Artwork'
import { IconButton } from '../../ui/Button'
import { joinFacts } from '../../ui/format'
import { ToTheBook } from '../align/SwitchButtons'
import { useAudioPlayer } from './ListenProvider'
import styles from './PlayerBar.module.css'
import { PlayerNotice } from './PlayerNotice'
import { Transport, useChapterIndex } from './Transport'

const NowPlaying = lazy(async () => ({ default: (await import('./NowPlaying')).NowPlaying }))

export function Bar({ work }: { work: Work }) {
  const player = useAudioPlayer()
  const { playback } = player
  const chapters = useStore(player, (state) => state.chapters)
  const chapter = chapters[useChapterIndex()]
  const [expanded, setExpanded] = useState(false)
  const isBook = work.type === 'audiobook'
  const creators = work.creators.join(', ')

  return (
    <section aria-label="Player" className={styles.player}>
      <PlayerNotice />
      <div className={styles.bar}>
        <AriaButton aria-haspopup="dialog" className={styles.summary} onPress={() => setExpanded(true)}>
          <Artwork id={work.artwork_id} shape="square" size="tiny" eager className={styles.cover} />
          <span className={styles.names}>
            <span className="visually-hidden">Now playing: </span>
            <span className={styles.title}>{work.title}</span>
            <span className={styles.detail}>
              {isBook ? (chapter?.title ?? creators) : joinFacts(creators, work.parent?.title)}
            </span>
          </span>
        </AriaButton>
        <div className={styles.centre}>
          <Transport work={work} place="bar" />
          <div className={styles.seek}>
            <Clock playback={playback} show="elapsed" className={styles.clock} />
            <SeekBar playback={playback} chapters={chapters} />
            <Clock playback={playback} show="left" className={styles.clock} />
          </div>
        </div>
        <div className={styles.extras}>
          <ToTheBook work={work} compact />
          {isBook && <SpeedMenu playback={playback} onChange={(speed) => player.setBookSpeed(speed)} />}
          <VolumeControl playback={playback} className={styles.volume} />
          <IconButton
            icon={ListMusic}
            label={isBook ? 'Chapters' : 'Queue'}
            onPress={() => setExpanded(true)}
          />
          <IconButton icon={X} label="Stop and close" onPress={() => player.close()} />
        </div>
        <ProgressLine playback={playback} />
      </div>
      {expanded && (
        <Suspense>
          <NowPlaying work={work} onClose={() => setExpanded(false)} />
        </Suspense>
      )}
    </section>
  )
}

function ProgressLine({ playback }: { playback: Playback }) {
  const share = useStore(playback, ({ time, duration }) => (duration > 0 ? Math.min(1, time / duration) : 0))
  return <div className={styles.line} style={{ scale: `${share} 1` }} />
}
