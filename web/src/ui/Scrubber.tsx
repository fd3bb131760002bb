import { type CSSProperties, type KeyboardEvent, type PointerEvent, type ReactNode, useState } from 'react'
import { classes } from './classes'
import styles from './Scrubber.module.css'

interface Props {
  label: string
  value: number
  min?: number
  max: number
  /** Called for an arrow key, which moves by the title's own unit: a page, or a few seconds. */
  onStep: (step: 1 | -1) => void
  /** How much has been fetched. */
  loaded?: number
  /** Values at which the rail has a gap, such as the starts of chapters. */
  marks?: number[]
  /** Values or stretches that are flagged above the rail, such as bookmarks. */
  ticks?: { id: string; from: number; to: number }[]
  rightToLeft?: boolean
  /** What a screen reader says for a value. */
  describe: (value: number) => string
  /** What the bubble above the pointer says for a value. */
  preview: (value: number) => { label: string; detail?: string; picture?: ReactNode }
  onCommit: (value: number) => void
  className?: string
}

/** More marks than this would leave more gap than rail on a phone. */
const mostMarks = 60

/** A slider for a place in a title: it previews under the pointer and goes there on release. */
export function Scrubber(props: Props) {
  const { label, value, min = 0, max, loaded = min, marks = [], rightToLeft, onStep, onCommit } = props
  const [pointer, setPointer] = useState<{ value: number; dragging: boolean }>()
  const span = max - min
  const clamp = (at: number) => Math.max(min, Math.min(max, at))
  const percent = (at: number) => `${span > 0 ? ((clamp(at) - min) / span) * 100 : 0}%`
  const shown = pointer?.dragging ? pointer.value : clamp(value)
  const pointed = pointer ? (pointer.value - min) / span : 0
  const preview = pointer && props.preview(pointer.value)

  function valueAt({ clientX, currentTarget }: PointerEvent) {
    const { left, right, width } = currentTarget.getBoundingClientRect()
    return clamp(min + ((rightToLeft ? right - clientX : clientX - left) / width) * span)
  }

  function onKeyDown(event: KeyboardEvent) {
    const actions: Record<string, () => void> = {
      ArrowRight: () => onStep(rightToLeft ? -1 : 1),
      ArrowLeft: () => onStep(rightToLeft ? 1 : -1),
      ArrowUp: () => onStep(1),
      ArrowDown: () => onStep(-1),
      PageUp: () => onCommit(clamp(value + span / 10)),
      PageDown: () => onCommit(clamp(value - span / 10)),
      Home: () => onCommit(min),
      End: () => onCommit(max),
    }
    const action = actions[event.key]
    if (!action || event.altKey || event.metaKey) return
    event.preventDefault()
    action()
  }

  const gaps = (marks.length > mostMarks ? [] : marks)
    .filter((mark) => mark > min && mark < max)
    .map(percent)
    .map((at) => `#000 0 calc(${at} - 1.5px), transparent 0 calc(${at} + 1.5px), `)
  const mask = `linear-gradient(to ${rightToLeft ? 'left' : 'right'}, ${gaps.join('')}#000 0 100%)`

  return (
    <div
      role="slider"
      tabIndex={0}
      dir={rightToLeft ? 'rtl' : 'ltr'}
      aria-label={label}
      aria-valuemin={min}
      aria-valuemax={Math.round(max)}
      aria-valuenow={Math.floor(shown)}
      aria-valuetext={props.describe(shown)}
      className={classes(styles.scrubber, pointer && styles.active, props.className)}
      style={{ '--at': percent(shown), '--pointer': rightToLeft ? 1 - pointed : pointed } as CSSProperties}
      onKeyDown={onKeyDown}
      // Focus stays where it was, so that the arrow keys go on meaning what they did.
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={(event) => {
        if (event.button !== 0 || span <= 0) return
        event.currentTarget.setPointerCapture(event.pointerId)
        setPointer({ value: valueAt(event), dragging: true })
      }}
      onPointerMove={(event) => {
        const at = valueAt(event)
        if (span > 0) setPointer((last) => ({ value: at, dragging: last?.dragging ?? false }))
      }}
      onPointerUp={(event) => {
        if (pointer?.dragging) onCommit(valueAt(event))
        setPointer(undefined)
      }}
      onPointerCancel={() => setPointer(undefined)}
      onPointerLeave={() => setPointer(undefined)}
    >
      <div className={styles.rail} style={{ maskImage: mask }}>
        <div className={styles.loaded} style={{ width: percent(loaded) }} />
        <div className={styles.fill} />
      </div>
      {props.ticks?.map(({ id, from, to }) => (
        <div
          key={id}
          className={styles.tick}
          style={{ insetInlineStart: percent(from), width: percent(min + to - from) }}
        />
      ))}
      <div className={styles.thumb} />
      {preview && (
        <div dir="ltr" className={styles.preview}>
          <div className={styles.bubble}>
            {preview.picture}
            {preview.detail && <span className={styles.detail}>{preview.detail}</span>}
            {preview.label}
          </div>
        </div>
      )}
    </div>
  )
}
