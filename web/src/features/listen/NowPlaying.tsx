import { useQuery } from '@tanstack/react-query'
import { Link } from '@tanstack/react-router'
import { Bookmark, ChevronDown, ListMusic, MicVocal } from 'lucide-react'
import { type CSSProperties, useState } from 'react'
import { Dialog, Modal, ModalOverlay } from 'react-aria-components'
import { artworkQuery, workQuery } from '../../api/queries'
import type { Work } from '../../api/types'
import { Clock, SeekBar, SpeedMenu, VolumeControl } from '../../playback/controls'
import { useStore } from '../../playback/store'
import { Artwork } from '../../ui/Artwork'
import { Button, IconButton } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { ToTheBook } from '../align/SwitchButtons'
import { PlayerBookmarks } from '../bookmarks/PlayerBookmarks'
import { useTicks } from '../bookmarks/queries'
import { DevicesButton } from '../companion/DevicesButton'
import { LikeButton } from '../personal/Marks'
import { useAudioPlayer } from './ListenProvider'
import styles from './NowPlaying.module.css'
import { PlayerNotice } from './PlayerNotice'
import { ChapterList, QueueList } from './PlayLists'
import { SleepMenu } from './SleepMenu'
import { Transport, useChapterIndex } from './Transport'
import { useSongLyrics } from './useSongLyrics'

/** The player at full size, with the queue or the book's chapters. */
export function NowPlaying({ work, onClose }: { work: Work; onClose: () => void }) {
  const player = useAudioPlayer()
  const { playback } = player
  const chapters = useStore(player, (state) => state.chapters)
  const chapter = chapters[useChapterIndex()]
  const palette = useQuery({ ...artworkQuery(work.artwork_id), placeholderData: (last) => last }).data
    ?.palette
  const isBook = work.type === 'audiobook'
  const page = work.parent ?? work
  const part = useStore(playback, (state) => state.part)
  const file = useStore(player, (state) => state.file)
  const marked = isBook ? file && { workId: work.id, file } : undefined
  const ticks = useTicks(marked)
  const [showsBookmarks, setShowsBookmarks] = useState(false)
  const current = useQuery(workQuery(work.id)).data
  const words = useSongLyrics(work, part)
  const [wantsLyrics, setWantsLyrics] = useState(false)
  const lyrics = wantsLyrics && words?.view

  return (
    <ModalOverlay isOpen onOpenChange={onClose} className={styles.overlay}>
      <Modal className={styles.sheet} style={{ '--tint': palette?.primary } as CSSProperties}>
        <Dialog aria-label="Now playing" className={styles.dialog}>
          <div className={styles.top}>
            <IconButton icon={ChevronDown} label="Back to browsing" onPress={onClose} />
            <DevicesButton work={work} />
            <Button variant="ghost" size="small" onPress={() => player.close()}>
              Stop
            </Button>
          </div>
          <div className={styles.columns}>
            <div className={styles.stage}>
              <Artwork
                id={work.artwork_id}
                shape="square"
                size="medium"
                eager
                className={classes(styles.cover, lyrics && styles.underLyrics)}
              />
              <div className={styles.names}>
                <h2>{work.title}</h2>
                <p>
                  {work.creators.join(', ')}
                  {work.creators.length > 0 && ' · '}
                  <Link to="/titles/$workId" params={{ workId: page.id }} onClick={onClose}>
                    {work.parent?.title ?? 'Details'}
                  </Link>
                </p>
              </div>
              <PlayerNotice />
              <div>
                <SeekBar playback={playback} chapters={chapters} ticks={ticks} />
                <div className={styles.times}>
                  <Clock playback={playback} show="elapsed" />
                  <span className={styles.chapter}>{chapter?.title}</span>
                  <Clock playback={playback} show="left" />
                </div>
              </div>
              <Transport work={work} place="page" />
              <div className={styles.extras}>
                {isBook && <SpeedMenu playback={playback} onChange={(speed) => player.setBookSpeed(speed)} />}
                {words && (
                  <Button
                    variant="ghost"
                    size="small"
                    icon={lyrics ? ListMusic : MicVocal}
                    onPress={() => setWantsLyrics(!lyrics)}
                  >
                    {lyrics ? 'Queue' : 'Lyrics'}
                  </Button>
                )}
                {lyrics && words?.flag}
                {marked && (
                  <Button
                    variant="ghost"
                    size="small"
                    icon={Bookmark}
                    onPress={() => setShowsBookmarks(true)}
                  >
                    Bookmarks
                  </Button>
                )}
                <ToTheBook work={work} />
                <SleepMenu isBook={isBook} />
                {!isBook && current && <LikeButton work={current} size="small" />}
                <VolumeControl playback={playback} />
              </div>
            </div>
            {isBook ? <ChapterList /> : lyrics || <QueueList />}
          </div>
          {words?.dialog}
          {marked && showsBookmarks && (
            <PlayerBookmarks playback={playback} marked={marked} onClose={() => setShowsBookmarks(false)} />
          )}
        </Dialog>
      </Modal>
    </ModalOverlay>
  )
}
