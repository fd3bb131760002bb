import { Check, CircleDot, Heart, Play } from 'lucide-react'
import { type CSSProperties, type KeyboardEvent, useRef } from 'react'
import { formatClock } from '../../ui/format'
import { momentName } from './dates'
import type { Item, PhotoFeed } from './feed'
import { Thumbnail } from './Thumbnail'
import styles from './Timeline.module.css'
import type { Selection } from './useSelection'

const longPressMs = 450

interface Props {
  item: Item
  feed: PhotoFeed
  place: CSSProperties
  beyondScreen: boolean
  /** Absent where nothing can be done with one. */
  selection?: Selection
  onOpen: () => void
  onKeyDown: (event: KeyboardEvent) => void
}

export function Tile({ item, feed, place, beyondScreen, selection, onOpen, onKeyDown }: Props) {
  const press = useRef<{ timer: number; held?: boolean }>(undefined)
  const release = () => clearTimeout(press.current?.timer)
  return (
    <div className={styles.tile} style={place}>
      <button
        type="button"
        data-item={item.id}
        aria-label={`${item.kind === 'photos' ? 'Photo' : 'Video'} ${item.file_name}, ${momentName(item)}`}
        className={styles.open}
        onKeyDown={onKeyDown}
        // A long press is a finger's Shift. Scrolling cancels it.
        onPointerDown={({ pointerType }) => {
          release()
          press.current = undefined
          if (!selection || pointerType === 'mouse') return
          const timer = window.setTimeout(() => {
            press.current = { timer, held: true }
            selection.toggle(item, true)
          }, longPressMs)
          press.current = { timer }
        }}
        onPointerUp={release}
        onPointerCancel={release}
        onContextMenu={(event) => press.current && event.preventDefault()}
        onClick={({ shiftKey, ctrlKey, metaKey }) => {
          if (press.current?.held) press.current = undefined
          else if (selection && (shiftKey || ctrlKey || metaKey || selection.selected.size > 0))
            selection.toggle(item, shiftKey)
          else onOpen()
        }}
      >
        <Thumbnail item={item} feed={feed} beyondScreen={beyondScreen} />
      </button>
      <span className={styles.badges} aria-hidden>
        {item.favorite && <Heart size={14} fill="currentColor" />}
        {item.has_motion && <CircleDot size={14} />}
        {item.has_raw && 'RAW'}
        {item.kind === 'personal_videos' && <Play size={12} fill="currentColor" />}
        {item.duration_seconds ? formatClock(item.duration_seconds) : null}
      </span>
      {selection && (
        <Tick
          label={`Select ${item.file_name}`}
          on={selection.selected.has(item.id)}
          onPress={(extend) => selection.toggle(item, extend)}
        />
      )}
    </div>
  )
}

export function Tick(props: { label: string; on: boolean; onPress: (extend: boolean) => void }) {
  return (
    <button
      type="button"
      aria-label={props.label}
      aria-pressed={props.on}
      className={styles.tick}
      onClick={(event) => props.onPress(event.shiftKey)}
    >
      <Check size={14} strokeWidth={3} />
    </button>
  )
}
