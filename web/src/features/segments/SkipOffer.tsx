import { useQuery } from '@tanstack/react-query'
import { FastForward, SkipForward, Undo2 } from 'lucide-react'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { preferencesQuery } from '../../api/preferences'
import type { Playback } from '../../playback/Playback'
import { useStore } from '../../playback/store'
import { Button } from '../../ui/Button'
import { classes } from '../../ui/classes'
import { useShortcuts } from '../../ui/useShortcuts'
import type { NextTitle } from '../watch/useNextTitle'
import styles from './Segments.module.css'
import { endsTitle, type Stretch, stretchAt } from './stretches'
import { kindWords } from './words'

/** Someone who is further into a segment than this has gone there on purpose, and is not moved on. */
const arrivalSeconds = 3
/** After this much of a segment its button shows only with the other controls. */
const offerSeconds = 10
const undoShownMs = 6000

interface Props {
  playback: Playback
  stretches: Stretch[]
  next: NextTitle | undefined
  /** The player's controls are hidden. */
  quiet: boolean
  /** A dialog is open, so nothing is skipped behind it. */
  held: boolean
}

/** The Skip button over the picture. It also skips what the viewer has chosen never to see, once each. */
export function SkipOffer({ playback, stretches, next, quiet, held }: Props) {
  const chosen = useQuery(preferencesQuery).data?.auto_skip
  const status = useStore(playback, (state) => state.status)
  const duration = useStore(playback, (state) => state.duration)
  const current = useStore(playback, ({ time }) => stretchAt(stretches, time))
  const arrived = useStore(playback, ({ time }) => current && time < current.from + arrivalSeconds)
  const fresh = useStore(playback, ({ time }) => current && time < current.from + offerSeconds)
  const passed = useRef(new Set<string>())
  const [skipped, setSkipped] = useState<Stretch>()
  const active = status === 'playing' || status === 'paused'
  const following =
    current && endsTitle(current, duration) && next?.work.type === 'episode' ? next : undefined

  function pass(stretch: Stretch) {
    passed.current.add(stretch.segment.id)
    if (endsTitle(stretch, duration)) playback.finish()
    else playback.seek(stretch.to)
  }

  function skip() {
    if (!active || !current) return
    pass(current)
    following?.play()
  }
  useShortcuts({ s: skip })

  const due =
    status === 'playing' &&
    !held &&
    arrived &&
    current &&
    chosen?.[current.segment.kind] &&
    current.segment.id
  const skipUnasked = useEffectEvent(() => {
    if (!current || passed.current.has(current.segment.id)) return
    pass(current)
    setSkipped(current)
  })
  useEffect(() => {
    if (due) skipUnasked()
  }, [due])

  useEffect(() => {
    if (!skipped) return
    const timer = setTimeout(() => setSkipped(undefined), undoShownMs)
    return () => clearTimeout(timer)
  }, [skipped])

  function goBack({ from }: Stretch) {
    setSkipped(undefined)
    playback.seek(from)
  }

  return (
    <div role="status" className={styles.corner}>
      {active && skipped && (
        <p className={styles.skipped}>
          Skipped the {kindWords[skipped.segment.kind].object}
          <Button size="small" icon={Undo2} onPress={() => goBack(skipped)}>
            Go back
          </Button>
        </p>
      )}
      {active && current && (
        <Button
          icon={following ? SkipForward : FastForward}
          filled
          className={classes(styles.skip, quiet && !fresh && styles.resting)}
          onPress={skip}
        >
          {following ? 'Next episode' : `Skip ${kindWords[current.segment.kind].object}`}
        </Button>
      )}
    </div>
  )
}
