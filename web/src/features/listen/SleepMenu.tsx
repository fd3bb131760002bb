import { Moon } from 'lucide-react'
import { useEffect, useState } from 'react'
import { useStore } from '../../playback/store'
import { Button } from '../../ui/Button'
import { formatDuration } from '../../ui/format'
import { Menu, MenuItem } from '../../ui/Menu'
import { useAudioPlayer } from './ListenProvider'

const lengths = [5, 15, 30, 45, 60, 90]

export function SleepMenu({ isBook }: { isBook: boolean }) {
  const player = useAudioPlayer()
  const timer = player.sleepTimer
  const sleep = useStore(timer, (state) => state.sleep)
  const hasChapters = useStore(player, ({ chapters }) => chapters.length > 0)
  const end = `End of ${hasChapters ? 'chapter' : isBook ? 'book' : 'song'}`
  const [, tick] = useState(0)
  useEffect(() => {
    const ticking = setInterval(() => tick(Date.now()), 10_000)
    return () => clearInterval(ticking)
  }, [])

  const left =
    typeof sleep === 'object'
      ? formatDuration(Math.ceil((sleep.at - Date.now()) / 60_000) * 60)
      : sleep && end
  return (
    <Menu
      placement="top"
      selectionMode="single"
      selectedKeys={[typeof sleep === 'object' ? sleep.minutes : (sleep ?? 'off')]}
      trigger={
        <Button
          variant="ghost"
          size="small"
          icon={Moon}
          filled={Boolean(sleep)}
          aria-label={left && `Sleep: ${left}`}
        >
          {left ?? 'Sleep'}
        </Button>
      }
    >
      <MenuItem id="off" onAction={() => timer.off()}>
        Off
      </MenuItem>
      {lengths.map((minutes) => (
        <MenuItem key={minutes} id={minutes} onAction={() => timer.after(minutes)}>
          {formatDuration(minutes * 60)}
        </MenuItem>
      ))}
      <MenuItem id="end" onAction={() => timer.atEnd(() => player.state.chapters)}>
        {end}
      </MenuItem>
    </Menu>
  )
}
