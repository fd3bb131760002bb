import { AudioLines, Heart, Pause, Play } from 'lucide-react'
import type { ReactNode, Ref } from 'react'
import type { Work } from '../../../api/types'
import { Artwork } from '../../../ui/Artwork'
import { formatClock, formatCount, joinFacts } from '../../../ui/format'
import styles from './PlayRow.module.css'

export function PlayRows({ children }: { children: ReactNode }) {
  return <ol className={styles.rows}>{children}</ol>
}

interface Props {
  number: number | null
  title: string
  note?: string
  /** Its cover, in a list drawn from several albums. */
  artworkId?: string
  seconds: number | null
  /** It is in the player, or is where you left off. */
  current?: boolean
  playing?: boolean
  /** A link led to this very row. */
  sought?: boolean
  disabled?: boolean
  /** The song, for what the person has made of it. */
  song?: Work
  /** A button or menu at its end. */
  action?: ReactNode
  ref?: Ref<HTMLButtonElement>
  onPress: () => void
}

/** A song or a chapter. */
export function PlayRow({
  number,
  title,
  note,
  artworkId,
  seconds,
  current,
  playing,
  sought,
  disabled,
  song,
  action,
  ref,
  onPress,
}: Props) {
  const Action = playing ? Pause : Play
  return (
    <li>
      <button
        ref={ref}
        type="button"
        aria-current={current || undefined}
        data-sought={sought || undefined}
        disabled={disabled}
        className={styles.row}
        onClick={onPress}
      >
        <span className="visually-hidden">{playing ? 'Pause' : 'Play'} </span>
        <span aria-hidden className={styles.number}>
          {playing ? <AudioLines size={17} /> : (number ?? '–')}
        </span>
        <Action size={15} fill="currentColor" className={styles.action} />
        {artworkId && <Artwork id={artworkId} shape="square" size="tiny" className={styles.cover} />}
        <span className={styles.words}>
          {title} {note && <span className={styles.note}>{note}</span>}
        </span>{' '}
        <span className={styles.length}>
          {song && (
            <span className={styles.tally}>
              {joinFacts(
                song.marks.rating > 0 && '★'.repeat(song.marks.rating),
                song.play_count > 0 && formatCount(song.play_count, 'play'),
              )}{' '}
            </span>
          )}
          {song?.marks.liked && <Heart size={14} fill="currentColor" role="img" aria-label="Liked" />}
          {seconds !== null && formatClock(Math.round(seconds))}
        </span>
      </button>
      {action}
    </li>
  )
}
