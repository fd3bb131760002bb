// The controls that the video and audio players share.
import { Pause, Play, RotateCcw, RotateCw, Volume1, Volume2, VolumeX } from 'lucide-react'
import { type ComponentProps, type ReactNode, useCallback, useSyncExternalStore } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import type { Chapter } from '../api/types'
import { Button, type ButtonLook, IconButton, iconButtonClass } from '../ui/Button'
import { classes } from '../ui/classes'
import { formatClock } from '../ui/format'
import { Menu, MenuItem } from '../ui/Menu'
import { Scrubber } from '../ui/Scrubber'
import { Slider } from '../ui/Slider'
import styles from './controls.module.css'
import type { Playback } from './Playback'
import { useStore } from './store'
import { chapterAt } from './timeline'
import { loudness, setLoudness } from './volume'

interface Props {
  playback: Playback
  className?: string
}

function useMediaValue<Value>(media: HTMLMediaElement, event: string, read: () => Value): Value {
  const subscribe = useCallback(
    (listener: () => void) => {
      media.addEventListener(event, listener)
      return () => media.removeEventListener(event, listener)
    },
    [media, event],
  )
  return useSyncExternalStore(subscribe, read)
}

export function PlayButton({ playback, onPress, ...look }: Props & ButtonLook & { onPress?: () => void }) {
  const playing = useStore(playback, ({ status }) => status === 'playing')
  return (
    <IconButton
      {...look}
      icon={playing ? Pause : Play}
      filled
      label={playing ? 'Pause' : 'Play'}
      onPress={onPress ?? (() => playback.toggle())}
    />
  )
}

interface SkipProps extends ButtonLook {
  playback: Pick<Playback, 'skip'>
  seconds: number
  className?: string
}

export function SkipButton({ playback, seconds, className, size }: SkipProps) {
  const Icon = seconds < 0 ? RotateCcw : RotateCw
  const label = `${seconds < 0 ? 'Back' : 'Forward'} ${Math.abs(seconds)} seconds`
  return (
    <AriaButton
      aria-label={label}
      className={classes(iconButtonClass({ size }), className)}
      onPress={() => playback.skip(seconds)}
    >
      <span title={label} className={styles.skip}>
        <Icon strokeWidth={1.5} />
        <span>{Math.abs(seconds)}</span>
      </span>
    </AriaButton>
  )
}

const keyStepSeconds = 5

interface SeekProps extends Props, Pick<ComponentProps<typeof Scrubber>, 'ticks'> {
  chapters: Chapter[]
  picture?: (seconds: number) => ReactNode
}

export function SeekBar({ playback, chapters, ticks, picture, className }: SeekProps) {
  const { time, duration, buffered } = useStore(playback, (state) => state)
  return (
    <Scrubber
      label="Position"
      className={className}
      value={time}
      max={duration}
      onStep={(step) => playback.skip(step * keyStepSeconds)}
      loaded={buffered}
      marks={chapters.map(({ start_seconds }) => start_seconds)}
      ticks={ticks}
      describe={(seconds) => `${formatClock(seconds)} of ${formatClock(duration)}`}
      preview={(seconds) => ({
        label: formatClock(seconds),
        picture: picture?.(seconds),
        detail: chapters[chapterAt(chapters, seconds)]?.title,
      })}
      onCommit={(seconds) => playback.seek(seconds)}
    />
  )
}

export function Clock({ playback, show, className }: Props & { show: 'elapsed' | 'left' | 'both' }) {
  const text = useStore(playback, ({ time, duration }) => {
    if (show === 'left') return `−${formatClock(Math.floor(duration) - Math.floor(time))}`
    return show === 'both' ? `${formatClock(time)} / ${formatClock(duration)}` : formatClock(time)
  })
  return <span className={classes(styles.clock, className)}>{text}</span>
}

export function VolumeControl({ playback: { media }, className }: Props) {
  const level = useMediaValue(media, 'volumechange', () => Math.round(loudness(media) * 100))
  return (
    <div className={classes(styles.volume, className)}>
      <IconButton
        icon={level === 0 ? VolumeX : level < 50 ? Volume1 : Volume2}
        label={level === 0 ? 'Unmute' : 'Mute'}
        onPress={() => {
          media.muted = !media.muted
        }}
      />
      <Slider
        label="Volume"
        className={styles.level}
        value={level}
        step={5}
        valueText={`${level}%`}
        onChange={(percent) => setLoudness(media, percent / 100)}
      />
    </div>
  )
}

export const speeds = [0.5, 0.75, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3]

interface SpeedProps extends Props {
  onChange: (speed: number) => void
  onOpenChange?: (isOpen: boolean) => void
}

export function SpeedMenu({ playback: { media }, className, onChange, onOpenChange }: SpeedProps) {
  const speed = useMediaValue(media, 'ratechange', () => media.playbackRate)
  return (
    <Menu
      placement="top end"
      selectionMode="single"
      selectedKeys={[speed]}
      onAction={(key) => onChange(Number(key))}
      onOpenChange={onOpenChange}
      trigger={
        <Button variant="ghost" aria-label={`Speed, ${speed}×`} className={classes(styles.speed, className)}>
          {speed}×
        </Button>
      }
    >
      {speeds.map((option) => (
        <MenuItem key={option} id={option}>
          {option === 1 ? 'Normal' : `${option}×`}
        </MenuItem>
      ))}
    </Menu>
  )
}
