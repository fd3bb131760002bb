import {
  ArrowDownToLine,
  ChevronLeft,
  ChevronRight,
  MonitorSmartphone,
  Pause,
  Play,
  SkipBack,
  SkipForward,
} from 'lucide-react'
import { useEffect, useState } from 'react'
import { SkipButton } from '../../playback/controls'
import { Button, IconButton } from '../../ui/Button'
import { Dialog } from '../../ui/Dialog'
import { joinFacts } from '../../ui/format'
import { HandOver } from './DevicesDialog'
import { deviceId } from './onAir'
import { type Player, type Scene, useCommand } from './queries'
import styles from './Stage.module.css'
import { chapterName, TimeBar, within } from './TimeBar'

const skipSeconds = { back: 10, forward: 30 }
/** A device that has not done as it was asked by now is shown as it is. */
const patienceMs = 4000

/** Shows what was asked for until the device's own word catches up, so that a second press builds on the first. */
function useExpected<Value>(actual: Value, agrees: (expected: Value) => boolean) {
  const [expected, setExpected] = useState<{ value: Value }>()
  if (expected && agrees(expected.value)) setExpected(undefined)
  useEffect(() => {
    const timer = expected && setTimeout(() => setExpected(undefined), patienceMs)
    return () => clearTimeout(timer)
  }, [expected])
  return [expected ? expected.value : actual, (value: Value) => setExpected({ value })] as const
}

/** Controls the device that is being followed. */
export function Remote({ scene, player }: { scene: Scene; player: Player }) {
  const { mutate: send } = useCommand(player.id)
  const [isHandingOver, setHandingOver] = useState(false)
  const { state, position_seconds: reported = 0, percent = 0, page } = player
  const [playing, expectPlaying] = useExpected(state === 'playing', (is) => is === (state === 'playing'))
  const [seconds, expectSeconds] = useExpected(reported, (at) => Math.abs(at - reported) < 3)
  const isBook = state === 'reading'

  function seek(target: number) {
    expectSeconds(target)
    send({ action: 'seek', position_seconds: target })
  }
  const skipping = { skip: (by: number) => seek(within(scene, seconds + by)) }

  return (
    <>
      {!isBook && <TimeBar scene={scene} seconds={seconds} step={skipSeconds.back} onMove={seek} />}
      <div className={styles.transport}>
        <IconButton
          icon={isBook ? ChevronLeft : SkipBack}
          filled={!isBook}
          variant={isBook ? 'secondary' : undefined}
          label={isBook ? 'Previous page' : 'Previous'}
          onPress={() => send({ action: 'previous' })}
        />
        {isBook ? (
          <p>
            {joinFacts(
              chapterName(scene, scene.chapter_index),
              page ? `Page ${page}` : `${Math.floor(percent)}%`,
            )}
          </p>
        ) : (
          <>
            <SkipButton playback={skipping} seconds={-skipSeconds.back} size="large" />
            <IconButton
              icon={playing ? Pause : Play}
              filled
              variant="primary"
              size="large"
              label={playing ? 'Pause' : 'Play'}
              onPress={() => {
                expectPlaying(!playing)
                send({ action: playing ? 'pause' : 'play' })
              }}
            />
            <SkipButton playback={skipping} seconds={skipSeconds.forward} size="large" />
          </>
        )}
        <IconButton
          icon={isBook ? ChevronRight : SkipForward}
          filled={!isBook}
          variant={isBook ? 'secondary' : undefined}
          label={isBook ? 'Next page' : 'Next'}
          isDisabled={!player.has_next}
          onPress={() => send({ action: 'next' })}
        />
      </div>
      <div className={styles.pair}>
        <Button
          size="small"
          icon={ArrowDownToLine}
          isDisabled={player.id === deviceId()}
          onPress={() => send({ action: 'hand_over', to: deviceId() })}
        >
          Continue here
        </Button>
        <Button size="small" icon={MonitorSmartphone} onPress={() => setHandingOver(true)}>
          Elsewhere
        </Button>
      </div>
      {isHandingOver && (
        <Dialog title="Continue on" onClose={() => setHandingOver(false)}>
          <HandOver from={player.id} onDone={() => setHandingOver(false)} />
        </Dialog>
      )}
    </>
  )
}
