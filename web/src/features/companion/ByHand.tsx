import { useQuery } from '@tanstack/react-query'
import { Minus, Plus } from 'lucide-react'
import { allWorksQuery } from '../../api/queries'
import { episodeCode } from '../../catalog/words'
import { Button } from '../../ui/Button'
import { ChoiceField } from '../../ui/Field'
import { joinFacts } from '../../ui/format'
import { Scrubber } from '../../ui/Scrubber'
import type { Choice, Scene } from './queries'
import styles from './Stage.module.css'
import { chapterName, TimeBar, within } from './TimeBar'

const minute = 60

interface Props {
  scene: Scene
  choice: Choice
  onChoose: (choice: Choice) => void
}

/** Sets the place in whatever terms the title has: an episode, a minute, a chapter, or how far through. */
export function ByHand({ scene, choice, onChoose }: Props) {
  const { work, chapters, start_seconds: start, duration_seconds: duration } = scene
  const episodes = useQuery({
    ...allWorksQuery({ parent: work.show?.id, type: ['episode'] }),
    enabled: Boolean(work.show),
  }).data
  const move = (place: Choice) => onChoose({ work_id: work.id, ...place })
  const { percent = 0, position_seconds: seconds = start + (duration * percent) / 100 } = choice
  const moveTo = (at: number) => move({ position_seconds: within(scene, at) })
  const finished = choice.chapter_index ?? (scene.chapter_index ?? 0) - 1

  if (chapters.length > 1) {
    return (
      <ChoiceField
        label={work.type === 'audiobook' ? 'I have heard to the end of' : 'I have read to the end of'}
        value={String(finished)}
        options={[
          { id: '-1', name: 'Nothing yet' },
          ...chapters.map((_, index) => ({ id: String(index), name: chapterName(scene, index) ?? '' })),
        ]}
        onChange={(index) => move(Number(index) < 0 ? { percent: 0 } : { chapter_index: Number(index) })}
      />
    )
  }
  if (duration === 0) {
    const share = (value: number) => `${Math.floor(value)}%`
    return (
      <div>
        <Scrubber
          label="Position"
          value={percent}
          max={100}
          describe={share}
          preview={(value) => ({ label: share(value) })}
          onStep={(step) => move({ percent: Math.max(0, Math.min(100, percent + step)) })}
          onCommit={(value) => move({ percent: value })}
        />
        <p className={styles.times}>{share(percent)} of the way through</p>
      </div>
    )
  }
  return (
    <>
      {work.show && episodes && (
        <ChoiceField
          label="Episode"
          value={work.id}
          options={episodes.map((one) => ({ id: one.id, name: joinFacts(episodeCode(one), one.title) }))}
          onChange={(id) => onChoose({ work_id: id, percent: 0 })}
        />
      )}
      <TimeBar scene={scene} seconds={seconds} step={minute} onMove={moveTo} />
      <div className={styles.pair}>
        <Button size="small" icon={Minus} aria-label="Back a minute" onPress={() => moveTo(seconds - minute)}>
          a minute
        </Button>
        <Button size="small" icon={Plus} aria-label="On a minute" onPress={() => moveTo(seconds + minute)}>
          a minute
        </Button>
      </div>
    </>
  )
}
