// The lists beside the full-size player: the queue of tracks, or a book's chapters.
import { ArrowDown, ArrowUp, AudioLines, Ellipsis, X } from 'lucide-react'
import { type ReactNode, useEffect, useId, useRef } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { useStore } from '../../playback/store'
import { IconButton } from '../../ui/Button'
import { formatClock, formatCount, formatDuration, joinFacts } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { useAudioPlayer } from './ListenProvider'
import styles from './PlayLists.module.css'
import { useChapterIndex } from './Transport'

/** A queue may hold a whole library, of which only the part near the current song is listed. */
const rowsAround = 150

export function QueueList() {
  const player = useAudioPlayer()
  const { entries, index } = useStore(player, (state) => state.queue)
  const seconds = entries.reduce((sum, { work }) => sum + (work.duration_seconds ?? 0), 0)
  const summary = joinFacts(formatCount(entries.length, 'song'), seconds > 0 && formatDuration(seconds))
  const first = Math.max(0, index - rowsAround)
  const rows = entries.map((entry, i) => ({ ...entry, i })).slice(first, index + rowsAround)
  return (
    <List title="Queue" summary={summary} current={index - first}>
      {rows.map(({ place, work, i }) => (
        <Row
          key={place}
          number={i + 1}
          title={work.title}
          detail={work.creators.join(', ')}
          seconds={work.duration_seconds}
          isCurrent={i === index}
          onPress={() => player.playEntry(i)}
        >
          <Menu
            trigger={
              <IconButton
                icon={Ellipsis}
                size="small"
                label={`Move or remove ${work.title}`}
                className={styles.more}
              />
            }
          >
            <MenuItem icon={ArrowUp} isDisabled={i === 0} onAction={() => player.moveEntry(i, -1)}>
              Move up
            </MenuItem>
            <MenuItem
              icon={ArrowDown}
              isDisabled={i === entries.length - 1}
              onAction={() => player.moveEntry(i, 1)}
            >
              Move down
            </MenuItem>
            <MenuItem icon={X} isDisabled={i === index} onAction={() => player.removeEntry(i)}>
              Remove from the queue
            </MenuItem>
          </Menu>
        </Row>
      ))}
    </List>
  )
}

export function ChapterList() {
  const player = useAudioPlayer()
  const chapters = useStore(player, (state) => state.chapters)
  const duration = useStore(player.playback, (state) => state.duration)
  const index = useChapterIndex()
  if (chapters.length === 0) return null
  return (
    <List title="Chapters" summary={formatDuration(duration)} current={index}>
      {chapters.map(({ title, start_seconds }, i) => (
        <Row
          key={`${start_seconds} ${title}`}
          number={i + 1}
          title={title}
          seconds={(chapters[i + 1]?.start_seconds ?? duration) - start_seconds}
          isCurrent={i === index}
          onPress={() => {
            player.playback.seek(start_seconds)
            player.playback.play()
          }}
        />
      ))}
    </List>
  )
}

function List(props: { title: string; summary: string; current: number; children: ReactNode }) {
  const headingId = useId()
  const list = useRef<HTMLOListElement>(null)
  const { current } = props

  // Only the list scrolls: on a phone it is part of the page, which must stay on the controls.
  useEffect(() => {
    const row = list.current?.children[current]
    if (!list.current || !(row instanceof HTMLElement)) return
    const { scrollTop, clientHeight } = list.current
    if (row.offsetTop < scrollTop || row.offsetTop + row.offsetHeight > scrollTop + clientHeight) {
      list.current.scrollTop = row.offsetTop - clientHeight / 3
    }
  }, [current])

  return (
    <section aria-labelledby={headingId} className={styles.panel}>
      <div className={styles.heading}>
        <h3 id={headingId}>{props.title}</h3>
        <span>{props.summary}</span>
      </div>
      <ol ref={list} className={styles.list}>
        {props.children}
      </ol>
    </section>
  )
}

interface RowProps {
  number: number
  title: string
  detail?: string
  seconds: number | null
  isCurrent: boolean
  onPress: () => void
  children?: ReactNode
}

function Row({ number, title, detail, seconds, isCurrent, onPress, children }: RowProps) {
  return (
    <li className={styles.row} aria-current={isCurrent || undefined}>
      <AriaButton className={styles.choose} onPress={onPress}>
        <span className={styles.number}>{isCurrent ? <AudioLines size={16} /> : number}</span>
        <span className={styles.names}>
          <span>{title}</span>
          {detail && <span className={styles.detail}>{detail}</span>}
        </span>
        <span className={styles.detail}>{seconds !== null && formatClock(seconds)}</span>
      </AriaButton>
      {children}
    </li>
  )
}
