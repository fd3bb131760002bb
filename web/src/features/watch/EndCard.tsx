import { Play, RotateCcw } from 'lucide-react'
import { useEffect, useEffectEvent, useState } from 'react'
import { episodeCode } from '../../catalog/words'
import { Artwork, shapeOf } from '../../ui/Artwork'
import { Button } from '../../ui/Button'
import { joinFacts } from '../../ui/format'
import styles from './EndCard.module.css'
import type { NextTitle } from './useNextTitle'

const countdownSeconds = 8

interface Props {
  next: NextTitle | undefined
  onReplay: () => void
  onLeave: () => void
}

/** What follows the end: the next episode starts by itself, the next film only when asked. */
export function EndCard({ next, onReplay, onLeave }: Props) {
  const [cancelled, setCancelled] = useState(false)
  const [secondsLeft, setSecondsLeft] = useState(countdownSeconds)
  const counting = next?.work.type === 'episode' && !cancelled
  const tick = useEffectEvent(() => (secondsLeft > 1 ? setSecondsLeft(secondsLeft - 1) : next?.play()))

  useEffect(() => {
    if (!counting) return
    const timer = setInterval(() => tick(), 1000)
    return () => clearInterval(timer)
  }, [counting])

  if (!next) {
    return (
      <div className={styles.card}>
        <h2>The end</h2>
        <div className={styles.actions}>
          <Button variant="primary" autoFocus onPress={onLeave}>
            Done
          </Button>
          <Button icon={RotateCcw} onPress={onReplay}>
            Watch again
          </Button>
        </div>
      </div>
    )
  }

  const { work } = next
  const shape = shapeOf(work.type)
  return (
    <div className={styles.card}>
      <Artwork id={work.artwork_id} shape={shape} size="medium" eager className={styles[shape]} />
      <p className={styles.lead}>
        {joinFacts(
          counting ? `Up next in ${secondsLeft}` : 'Up next',
          work.type === 'episode' && episodeCode(work),
        )}
      </p>
      <h2>{work.title}</h2>
      <div className={styles.actions}>
        <Button variant="primary" icon={Play} filled autoFocus onPress={next.play}>
          Play now
        </Button>
        <Button
          icon={counting ? undefined : RotateCcw}
          onPress={counting ? () => setCancelled(true) : onReplay}
        >
          {counting ? 'Cancel' : 'Watch again'}
        </Button>
      </div>
    </div>
  )
}
